#!/bin/sh
# The first process of another machine's namespaces: unshare ... sshd.sh FOLDER
# It has one unprivileged user, with no Node, and ends with all that was started in it when its input does.
set -eu
folder=$1
mount -t tmpfs -o mode=755 run /run
mkdir /run/sshd
for file in passwd shadow; do mount --bind "$folder/$file" "/etc/$file"; done
for node in /usr/bin/node /usr/local/bin/node; do [ ! -e $node ] || mount --bind /dev/null $node; done
/usr/sbin/sshd -f "$folder/sshd_config" -E "$folder/sshd.log"
echo ready
read -r _ || true
