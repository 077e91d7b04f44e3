#!/bin/bash
# A one-node cluster in a test host of its own: cluster.sh FOLDER
# It has its own processes, mounts and network, with no uplink, and cgroups under the caller's. Its API is at
# FOLDER/api.sock. It ends when its input does.
set -eu
folder=$1
cd "$folder"

if [ $$ -ne 1 ]; then
  cgroups=()
  while IFS=: read -r _ controller path; do
    controller=${controller#name=}
    parent=/sys/fs/cgroup/${controller:-unified}${path%/}
    cgroups+=("$parent/$(basename "$folder")")
    mkdir "${cgroups[-1]}"
    [ "$controller" != cpuset ] || for file in cpuset.cpus cpuset.mems; do cat "$parent/$file" >"${cgroups[-1]}/$file"; done
  done </proc/self/cgroup
  (
    for cgroup in "${cgroups[@]}"; do echo $BASHPID >"$cgroup/cgroup.procs"; done
    exec unshare --cgroup --mount --net --pid --uts --ipc --fork --kill-child --mount-proc "$0" "$folder"
  ) || true
  for _ in $(seq 50); do
    find "${cgroups[@]}" -depth -type d -exec rmdir {} + 2>/dev/null || true
    ls -d "${cgroups[@]}" 2>/dev/null | grep -q . || break
    sleep 0.1
  done
  exit
fi

mount -t tmpfs -o mode=755 run /run
umount -R /sys
mount -t sysfs sys /sys
mount -t tmpfs -o mode=755 cgroups /sys/fs/cgroup
while IFS=: read -r _ controller _; do
  at=/sys/fs/cgroup/${controller#name=}
  case $controller in
    '') mkdir "${at}unified" && mount -t cgroup2 cgroup "${at}unified" ;;
    name=*) mkdir "$at" && mount -t cgroup -o "none,$controller" cgroup "$at" ;;
    *) mkdir "$at" && mount -t cgroup -o "$controller" cgroup "$at" ;;
  esac
done </proc/self/cgroup

mkdir cni lib settings
hostname node1
mount -t tmpfs log /var/log
mount --bind lib /var/lib
# The kubelet would set these for the whole machine.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  file=$(mktemp -p settings)
  echo "${setting#*=}" >"$file"
  mount --bind "$file" "/proc/sys/${setting%=*}"
done
mount --make-rshared /
ip link set lo up
ip link add node type bridge
ip addr add 10.200.0.1/24 dev node
ip link set node up

cat >containerd.toml <<EOF
version = 2
root = "$folder/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "localhost/pause:1"
restrict_oom_score_adj = true
disable_hugetlb_controller = true
cni = { bin_dir = "/usr/lib/cni", conf_dir = "$folder/cni" }
EOF
cat >cni/10.conflist <<EOF
{"cniVersion": "0.4.0", "name": "pods", "plugins": [
  {"type": "bridge", "bridge": "pods", "isGateway": true, "ipam": {"type": "host-local", "subnet": "10.202.0.0/24"}}]}
EOF
cat >kubelet.yaml <<EOF
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
oomScoreAdj: 0
resolvConf: ""
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 100Mi}
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
EOF

start() { "$@" >"$1.log" 2>&1 </dev/null & }
openssl genrsa -out accounts.key 2048 2>/dev/null
start etcd --data-dir /run/etcd
start kube-apiserver --etcd-servers http://127.0.0.1:2379 --cert-dir certs --bind-address 127.0.0.1 \
  --advertise-address 10.200.0.1 --token-auth-file tokens --authorization-mode RBAC \
  --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \
  --service-account-issuer https://test.invalid --service-cluster-ip-range 10.201.0.0/24 \
  --kubelet-preferred-address-types InternalIP
start containerd -c containerd.toml
start node -e 'net.createServer((client) => stream.pipeline(client, net.connect({ host: "127.0.0.1", port: 6443, noDelay: true }), client, () => {})).listen("api.sock")'
for image in *.tar; do
  until ctr -n k8s.io images import "$image" >>import.log 2>&1; do sleep 0.3; done
done
until kubectl --kubeconfig inside.json get --raw /readyz >/dev/null 2>&1; do sleep 0.3; done
quickly=(--kubeconfig inside.json --leader-elect=false --secure-port 0 --kube-api-qps 500 --kube-api-burst 500)
# Simulated nodes send no heartbeats.
start kube-controller-manager "${quickly[@]}" --controllers '*,-node-lifecycle-controller'
start kube-scheduler "${quickly[@]}"
start kubelet --config kubelet.yaml --kubeconfig inside.json --root-dir "$folder/kubelet" --cert-dir kubelet-certs \
  --node-ip 10.200.0.1

# Each line of input is a command to run in here.
echo started
while read -r line; do
  (eval "$line") </dev/null >&2 && echo done || echo failed
done
