// Package sandbox runs this program again in Linux namespaces of its own. No
// packet can leave the network namespace, and the kernel ends every process in
// the PID namespace when the first one ends.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"

	"github.com/vishvananda/netlink"
)

// PodNetwork is local to the sandbox, so a pod can listen on any address in it.
// The API server refuses endpoints in 127.0.0.0/8.
const PodNetwork = "10.244.0.0/16"

const marker = "TRAFFICSHIFT_E2E_SANDBOX"

// Command returns this program, to be run in a new sandbox. Its home and its
// temporary files are in scratch. It inherits no environment, and so no
// kubeconfig and no HTTP proxy.
func Command(ctx context.Context, scratch string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/proc/self/exe")
	cmd.Env = []string{marker + "=1", "HOME=" + scratch, "TMPDIR=" + scratch}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET | syscall.CLONE_NEWPID,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		Pdeathsig:   syscall.SIGKILL,
	}
	return cmd
}

// Inside reports whether [Command] started this process.
func Inside() bool { return os.Getenv(marker) != "" }

// SetUp brings up loopback and [PodNetwork]. It refuses a network that is in use.
func SetUp() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 {
			return fmt.Errorf("interface %s is up, so this is no new network namespace; unset %s", i.Name, marker)
		}
	}
	loopback, err := netlink.LinkByName("lo")
	if err != nil {
		return err
	}
	pods, err := netlink.ParseAddr(PodNetwork)
	if err != nil {
		return err
	}
	return errors.Join(netlink.LinkSetUp(loopback), netlink.AddrAdd(loopback, pods))
}
