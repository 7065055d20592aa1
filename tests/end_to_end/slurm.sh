#!/bin/bash
# A one-node Slurm that keeps its files in the folder $1, and runs until standard input closes.
# Start it as root under `unshare --net --mount --uts --ipc`, so that it sees only its own loopback.
set -eu
folder=$1
ip link set lo up
ip addr add 127.0.0.2/8 dev lo # the daemons refuse to start with only 127.0.0.1
hostname localhost
mount -t tmpfs none /run
mount -t tmpfs none /sys/fs/cgroup

mkdir "$folder/state" "$folder/spool"
echo CgroupPlugin=cgroup/v1 >"$folder/cgroup.conf"
export SLURM_CONF=$folder/slurm.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=/run/munge.sock
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/ctld.pid
SlurmdPidFile=$folder/d.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MailProg=/bin/true
KillWait=5
MaxArraySize=2
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES State=UP
EOF

daemons=()
trap 'kill "${daemons[@]}"; wait' EXIT
mungekey -c -k /run/munge.key
munged -F -f -S /run/munge.sock --key-file=/run/munge.key --pid-file=/run/munge.pid \
  --seed-file=/run/munge.seed >&2 &
daemons+=($!)
for _ in {1..300}; do [ -S /run/munge.sock ] || sleep 0.1; done
slurmctld -D >&2 &
daemons+=($!)
slurmd -D -N localhost >&2 &
daemons+=($!)
echo started
cat >/dev/null
