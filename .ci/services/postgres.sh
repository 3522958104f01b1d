# shellcheck shell=bash disable=SC2154 # scratch comes from .ci/lib.sh
# Starts Debian's PostgreSQL on loopback and exports FLAKESIFT_TEST_POSTGRES.

need_apt postgresql
postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
postgres_dir=$scratch/postgres
postgres_port=$(free_port)
postgres_password=$(od -An -N12 -tx1 /dev/urandom | tr -d ' ')

# PostgreSQL refuses to run as root.
as_postgres() {
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}

mkdir -m 700 "$postgres_dir"
echo "$postgres_password" >"$postgres_dir/password"
if [ "$(id -u)" = 0 ]; then chown -R postgres "$postgres_dir"; fi
as_postgres "$postgres_bin/initdb" -D "$postgres_dir/data" -U flakesift -E UTF8 --locale=C \
  -A scram-sha-256 --pwfile "$postgres_dir/password" --no-sync >/dev/null
on_exit "as_postgres '$postgres_bin/pg_ctl' -D '$postgres_dir/data' -m immediate -s stop"
as_postgres "$postgres_bin/pg_ctl" -D "$postgres_dir/data" -l "$postgres_dir/log" -s -w \
  -o "-h 127.0.0.1 -p $postgres_port -k '' -c fsync=off" start
wait_for_port "$postgres_port"
export FLAKESIFT_TEST_POSTGRES="postgres://flakesift:$postgres_password@127.0.0.1:$postgres_port/postgres?sslmode=disable"
