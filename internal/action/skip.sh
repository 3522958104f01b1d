#!/usr/bin/env bash
# Runs after a successful workflow_run. It outputs skip=true if the run's PR has no
# comment to update, so that nothing is installed. On any error it does not skip.
set -euo pipefail

# get_json PATH [CURL_ARGUMENT...] requests a path under the repository.
get_json() {
  # The token is passed on stdin, where other processes cannot read it.
  curl --fail --silent --show-error --max-time 20 --get --header @- --data per_page=100 "${@:2}" \
    "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$1" <<<"Authorization: Bearer $GITHUB_TOKEN"
}

# list_pulls prints the numbers of the PRs that the run may have tested.
list_pulls() {
  if [[ $RUN_EVENT == merge_group && $RUN_BRANCH =~ /pr-([0-9]+)-[0-9a-f]+$ ]]; then
    echo "${BASH_REMATCH[1]}"
  elif [[ $RUN_EVENT == pull_request* ]]; then
    [ -n "$RUN_OWNER" ] && get_json pulls --data state=all --data-urlencode "head=$RUN_OWNER:$RUN_BRANCH" | jq -r '.[].number' | tr -d '\r'
  fi
}

# has_no_comment succeeds only if every request does, and no comment has flakesift's marker.
has_no_comment() {
  local numbers number page comments
  numbers=$(list_pulls) || return
  for number in $numbers; do
    for ((page = 1; ; page++)); do
      comments=$(get_json "issues/$number/comments" --data "page=$page") || return
      jq -e 'all(.[]; .body // "" | contains("<!-- flakesift:") | not)' <<<"$comments" >/dev/null || return
      jq -e 'length == 100' <<<"$comments" >/dev/null || break
    done
  done
}

if has_no_comment; then
  echo "The run passed and there is no comment to update, so flakesift is not installed."
  printf '%s\n' skip=true verdict=passed "summary=Everything passed." count=0 rerun=false >>"$GITHUB_OUTPUT"
fi
