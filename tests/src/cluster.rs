//! Hosts made of network namespaces, joined by a bridge and cut off from everything else.

use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use crate::{Run, Running, command, eventually, scratch};

/// A network namespace with a host name of its own. It lasts as long as this value or its process.
pub struct Host(Child);

impl Host {
    /// One that has only loopback. Needs root.
    pub fn alone(name: &str) -> Self {
        let holder =
            Command::new("unshare").args(["--net", "--uts", "cat"]).stdin(Stdio::piped()).spawn();
        let mut host = Self(holder.expect("util-linux is installed"));
        eventually("the namespaces exist", || {
            assert!(host.0.try_wait().unwrap().is_none(), "making namespaces needs root");
            std::fs::read(format!("/proc/{}/comm", host.0.id())).unwrap() == b"cat\n"
        });
        host.shell(&format!("echo {name} > /proc/sys/kernel/hostname; ip link set lo up"));
        host
    }

    /// A program to run on this host, awaiting its arguments.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = command("nsenter");
        command.args(["--net", "--uts", "--target", &self.0.id().to_string()]).arg(program);
        command
    }

    /// Runs a script that must succeed, and returns its output.
    pub fn shell(&self, script: &str) -> String {
        self.command("sh")
            .args(["-ec", &format!("PATH=$PATH:/usr/sbin:/sbin; {script}")])
            .succeeds()
            .stdout
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.0.wait();
    }
}

/// Hosts on one network. Each has an `eth0`, and a `docker0` that leads nowhere.
pub struct Cluster {
    /// The hosts.
    pub hosts: Vec<Host>,
    switch: Host,
    ipv6: bool,
    folder: tempfile::TempDir,
}

impl Cluster {
    /// On IPv4.
    pub fn new(hosts: usize) -> Self {
        Self::with(hosts, false)
    }

    /// On IPv6 alone, or IPv4 alone.
    pub fn with(count: usize, ipv6: bool) -> Self {
        let switch = Host::alone("switch");
        switch.shell("ip link add bridge0 type bridge mcast_snooping 0; ip link set bridge0 up");
        let folder = tempfile::tempdir_in(scratch()).unwrap();
        let mut cluster = Self { hosts: Vec::new(), switch, ipv6, folder };
        for number in 0..count {
            let host = Host::alone(&format!("host{number}"));
            cluster.switch.shell(&format!(
                "ip link add port{number} type veth peer eth0 netns {}
                 ip link set port{number} master bridge0 up",
                host.0.id()
            ));
            host.shell(&format!(
                "ip link add docker0 type veth peer veth0; ip address add 172.17.0.1/16 dev docker0
                 ip address add {}/{} dev eth0
                 for link in docker0 veth0 eth0; do ip link set $link up; done",
                cluster.address(number),
                if ipv6 { "64 nodad" } else { "24" }
            ));
            cluster.hosts.push(host);
        }
        for host in &cluster.hosts {
            eventually("the link is up", || host.shell("ip link show eth0").contains("state UP"));
        }
        eventually("the bridge forwards", || {
            cluster.switch.shell("bridge link").matches("state forwarding").count() == count
        });
        cluster
    }

    /// A host's address.
    pub fn address(&self, host: usize) -> String {
        format!("{}{}", if self.ipv6 { "fd00:77::" } else { "10.77.0." }, host + 1)
    }

    /// Pulls a host's cable, so that packets vanish and no socket closes.
    pub fn cut_off(&self, host: usize) {
        self.switch.shell(&format!("ip link set port{host} nomaster"));
    }

    /// Drops what two hosts send each other, and nothing else.
    pub fn part(&self, hosts: [usize; 2]) {
        let isolate = |host| format!("bridge link set dev port{host} isolated on;");
        self.switch.shell(&hosts.map(isolate).concat());
    }

    /// Undoes every cut, and has the hosts forget that they could not find each other.
    pub fn mend(&self) {
        let count = self.hosts.len();
        let plug =
            |host| format!("link set port{host} nomaster\nlink set port{host} master bridge0\n");
        self.switch
            .shell(&format!("echo '{}' | ip -batch -", (0..count).map(plug).collect::<String>()));
        eventually("the bridge forwards", || {
            self.switch.shell("bridge link").matches("state forwarding").count() == count
        });
        self.hosts.iter().for_each(|host| drop(host.shell("ip neighbour flush all")));
    }

    /// PE `rank` of `size` on a host, with the torchrun variables and a secret. PE 0 is on host 0.
    pub fn pe(&self, host: usize, rank: usize, size: usize, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.hosts[host].command(program);
        command.env("RANK", rank.to_string()).env("WORLD_SIZE", size.to_string());
        command.env("MASTER_ADDR", self.address(0)).env("MASTER_PORT", "29500");
        command.env("SYMHEAP_SECRET", "known only inside this test's namespaces");
        command
    }

    /// Starts PE `i` on host `placement[i]`, the last first. `prepare` gives each its arguments.
    pub fn start(
        &self,
        placement: &[usize],
        program: impl AsRef<OsStr>,
        prepare: impl Fn(&mut Command) -> &mut Command,
    ) -> Vec<Running> {
        let start =
            |(rank, &host)| prepare(&mut self.pe(host, rank, placement.len(), &program)).start();
        let mut pes: Vec<_> = placement.iter().enumerate().rev().map(start).collect();
        pes.reverse();
        pes
    }

    /// A program that stands in for `ssh ADDRESS COMMAND…`.
    pub fn remote_shell(&self) -> PathBuf {
        let case = |(number, host): (usize, &Host)| {
            format!("{}) id={};;\n", self.address(number), host.0.id())
        };
        let cases: String = self.hosts.iter().enumerate().map(case).collect();
        let script = format!(
            "#!/bin/sh\ncase $1 in\n{cases}esac\nshift\nexec nsenter --net --uts --target \"$id\" sh -c \"$*\"\n"
        );
        let path = self.folder.path().join("remote-shell");
        std::fs::write(&path, script).unwrap();
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
        path
    }
}
