#!/bin/sh
# A real systemd user manager, with its own /run and with cgroups that lie under the caller's. It needs root and cgroup v1.
#   systemd.sh serve NAME UID CONTROLLER...   hands it those controllers, prints its pid, and ends when its input does
#   systemd.sh enter NAME UID PID COMMAND...  runs a command as that user, in a session of that manager
set -eu
how=$1 name=$2 uid=$3
shift 3
as_user="setpriv --reuid $uid --regid $uid --clear-groups env XDG_RUNTIME_DIR=/run/user/$uid"
hierarchies() { while IFS=: read -r _ controller path; do
  controller=${controller#name=}
  case $controller in '' | systemd | memory | pids | cpu | cpuacct) echo "/sys/fs/cgroup/${controller:-unified}${path%/}/$name" ;; esac
done </proc/self/cgroup; }

case $how in
serve)
  folders=$(hierarchies)
  mkdir $folders
  sh -c 'for folder in $0; do echo $$ >"$folder/cgroup.procs"; done; exec "$@"' "$folders" \
    unshare --cgroup --mount "$0" manage "$name" "$uid" "$@" || true
  for _ in $(seq 100); do
    find $folders -name cgroup.procs -exec cat {} + 2>/dev/null | xargs -r kill -9 2>/dev/null || true
    find $folders -depth -type d -exec rmdir {} + 2>/dev/null && break
    sleep 0.05
  done
  ;;
manage)
  mount -t tmpfs -o mode=755 run /run
  umount -R /sys/fs/cgroup
  mount -t tmpfs -o mode=755 cgroups /sys/fs/cgroup
  cd /sys/fs/cgroup
  mkdir -p unified systemd memory pids cpu cpuacct /run/systemd/system
  mount -t cgroup2 cgroup unified
  mount -t cgroup -o none,name=systemd cgroup systemd
  for controller in memory pids cpu cpuacct; do mount -t cgroup -o $controller cgroup $controller; done
  install -d -m 700 -o "$uid" "/run/user/$uid"
  for controller in systemd unified "$@"; do
    mkdir $controller/manager
    echo $$ >$controller/manager/cgroup.procs
  done
  mkdir unified/manager/session
  chown -R "$uid" ./*/manager
  $as_user HOME=/run/user/"$uid" /lib/systemd/systemd --user </dev/null >&2 &
  for _ in $(seq 400); do $as_user systemctl --user is-system-running -q 2>/dev/null && break; sleep 0.05; done
  echo $!
  read -r _ || true
  ;;
enter)
  pid=$1
  shift
  for folder in $(hierarchies); do
    case $folder in */unified/*) folder=$folder/manager/session && mkdir -p "$folder" ;; esac
    echo $$ >"$folder/cgroup.procs"
  done
  exec nsenter -t "$pid" -C -m --wdns="$PWD" $as_user "$@"
  ;;
esac
