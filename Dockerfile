FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml README.md ./
COPY protocol protocol
COPY server server
COPY clients clients
RUN python -m venv /opt/highwater && /opt/highwater/bin/pip install --no-cache-dir ".[cluster]"

FROM python:3.13-slim AS base
# For the runners' sandbox.
RUN apt-get update && apt-get install --yes --no-install-recommends bubblewrap libseccomp2 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/highwater /opt/highwater
RUN useradd --create-home --uid 10001 highwater && install -d -o highwater -m 700 /data
USER 10001
ENV PATH=/opt/highwater/bin:$PATH HIGHWATER_HOST=0.0.0.0 HIGHWATER_PORT=8717 HIGHWATER_DATA=/data
VOLUME /data
EXPOSE 8717
HEALTHCHECK --interval=15s --timeout=5s --start-period=10s \
    CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"HIGHWATER_PORT\"]}/readyz')"]
ENTRYPOINT ["highwater"]
CMD ["serve"]

# A runner also has what the starter bots in JavaScript and C need.
FROM base AS runner
USER root
RUN apt-get update && apt-get install --yes --no-install-recommends nodejs gcc g++ libc6-dev make \
    && rm -rf /var/lib/apt/lists/*
USER 10001
HEALTHCHECK NONE
CMD ["runner"]

# The last stage is the one that is built unless another is named.
FROM base
