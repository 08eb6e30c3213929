import base64
import gzip
import json

from highwater.tools.packed_replays import MAX_THOUGHT_BYTES, Transcript, pack_replays


def test_a_report_keeps_words_slow_moves_and_faults_within_its_limit():
    quiet = [{"seat": 1, "ms": 1}, {"seat": 1, "ms": 2000}]
    talk = [{"seat": 0, "ms": 1, "note": "x" * 2000}] * 100
    thoughts = [*quiet, *talk, {"seat": 0, "fault": "ran out of time"}]
    game = Transcript("{}", [{"ops": [], "thoughts": [thought]} for thought in thoughts])
    packed = json.loads(gzip.decompress(base64.b64decode(pack_replays([game], slow_ms=1000))))
    kept = [thought for [thought] in packed["games"][0]["thoughts"].values()]
    assert (kept[:2], kept[-1]) == (thoughts[1:3], thoughts[-1])
    assert "Nothing more is kept" in kept[-2]["note"]
    assert len(json.dumps(kept[1:-2], separators=(",", ":"))) < MAX_THOUGHT_BYTES + 100
