from hypothesis import strategies as st

from highwater_protocol.values import MAX_INTEGER

_keys = st.sampled_from(["a", "b", "c", "é"])
_scalars = (
    st.sampled_from([None, True, False, 0, 1, 1.0])
    | st.integers(-MAX_INTEGER, MAX_INTEGER)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=5)
)
values = st.recursive(
    _scalars,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(_keys, inner),
    max_leaves=12,
)
maps = st.dictionaries(_keys, values)
