# shellcheck shell=bash disable=SC2154
# An empty SeaweedFS, with S3 at FLAKESIFT_TEST_S3. The key "tester" with the
# secret "secret" may do anything, and anyone may read the bucket "public".

need_conda weed seaweedfs

mkdir "$scratch/s3"
cat >"$scratch/s3.json" <<'EOF'
{"identities": [
  {"name": "tester", "credentials": [{"accessKey": "tester", "secretKey": "secret"}], "actions": ["Admin", "Read", "List", "Write"]},
  {"name": "anonymous", "actions": ["Read:public", "List:public"]}
]}
EOF

s3_ports=()
while [ ${#s3_ports[@]} -lt 8 ]; do
  s3_port=$(free_port)
  [[ " ${s3_ports[*]} " == *" $s3_port "* ]] || s3_ports+=("$s3_port")
done
weed server -dir="$scratch/s3" -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false \
  -master.port="${s3_ports[0]}" -master.port.grpc="${s3_ports[1]}" -master.volumeSizeLimitMB=16 \
  -volume.port="${s3_ports[2]}" -volume.port.grpc="${s3_ports[3]}" -volume.max=100 \
  -filer.port="${s3_ports[4]}" -filer.port.grpc="${s3_ports[5]}" -filer.localSocket="$scratch/filer.sock" \
  -s3 -s3.config="$scratch/s3.json" -s3.ip.bind=127.0.0.1 -s3.port="${s3_ports[6]}" -s3.port.grpc="${s3_ports[7]}" \
  -s3.port.iceberg=0 -s3.localSocket="$scratch/s3.sock" >"$scratch/s3.log" 2>&1 &
# A graceful stop takes many seconds, to save data that nobody needs.
on_exit "kill -KILL $!"
disown
wait_for_port "${s3_ports[6]}"
export FLAKESIFT_TEST_S3=http://127.0.0.1:${s3_ports[6]}
