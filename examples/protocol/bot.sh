#!/bin/sh
# A bot for any game played in turns, in curl and jq. Usage: sh bot.sh INVITE_LINK
set -eu

room="${1%/r/*}/v1/rooms/${1##*/}"
call() { curl --silent --show-error --fail --retry 5 -H 'Content-Type: application/json' "$@"; }

taken=$(call "$room/seats" -d '{"name": "curl", "bot": true}' -H "Idempotency-Key: $$-$(date +%s)")
seat=$(printf %s "$taken" | jq .seat)
token=$(printf %s "$taken" | jq -r .token)
seq=-1
id=1

while true; do
    view=$(call "$room?after=$seq") # waits for a newer state
    seq=$(printf %s "$view" | jq .seq)
    case $(printf %s "$view" | jq -r '.state | .turn // .status') in
    finished)
        printf %s "$view" | jq -c .state.result
        exit
        ;;
    "$seat")
        # Any legal action will do here. The id makes curl's retries safe.
        body=$(printf %s "$view" | jq "{id: $id, action: (.state.legal | .[now * 1000 % length])}")
        call "$room/actions" -H "Authorization: Bearer $token" -d "$body" >/dev/null
        id=$((id + 1))
        ;;
    esac
done
