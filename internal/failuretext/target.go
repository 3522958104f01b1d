package failuretext

import (
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
)

var (
	loopbackAddress = screen.Add(`localhost|\b127\.\d+\.\d+\.\d|\[::1\]| ::1:|\b0\.0\.0\.0`)
	localEndpoint   = pattern.Lazy(`\S+:53\b|(?:read|write) (?:tcp|udp) \S+->`)
	clusterService  = screen.Add(`\.svc\b|failed calling (admission )?webhook|conversion webhook`)
	// platformEndpoint is the API of Kubernetes or Docker, which is often served on loopback or a private address.
	platformEndpoint = pattern.New(`/api/v1/(namespaces|nodes|pods)|/apis/[\w.]+/v\d|:6443|:10250|unable to connect to the server|` +
		`kubernetes cluster unreachable|etcdserver|kubernetes\.default|http\+docker:`)
	hostReference = screen.Add(`://|host=|getaddrinfo|connect etimedout`)
	privateHost   = pattern.New(`(^|[^\w.])(10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+\b|[\w-]\.(internal|local|corp|lan|intranet|intra|home|private)($|[^\w.-]|\.[\w-]+\.\w)`)
	// unreachableHost is what a host outside the job's network gives on every attempt. A reset or a 5xx shows that it was reached.
	unreachableHost = pattern.New(`etimedout|enotfound|eai_again|ehostunreach|enetunreach|econnrefused|connect(ion)? ?time(d )?out|connect.*timed out|dial tcp.*(timeout|timed out)|` +
		`unreachable|no route|resolv|connection refused|failed to connect|could not connect`)
)

// subjectProtocols are the protocols whose own test suites provoke their errors.
var subjectProtocols = [...]string{"ssh", "tls", "dns", "http2", "websocket", "socks", "quic"}

// flagTargets flags failed connections whose peer may be the product itself, or was never reachable.
func (d *Document) flagTargets(test string) {
	test = strings.ToLower(test)
	subjects := slices.DeleteFunc(slices.Clone(subjectProtocols[:]), func(protocol string) bool { return !strings.Contains(test, protocol) })
	for index := range d.lines {
		l := &d.lines[index]
		if containsAny(l.lower, subjects...) {
			l.flags |= OwnSubject
		}
		if l.kind < kindSummary && !l.words.has(failureWord|reasonWord) && (d.isStep || l.kind != kindPlain) {
			continue
		}
		flag := l.getTargetFlag()
		if flag == 0 || platformEndpoint.Match(l.lower) && !strings.Contains(l.lower, "webhook") {
			continue
		}
		if l.flags |= flag; flag == PrivateHost {
			// A package manager gives the error's code and its address on different lines.
			start, end := d.findErrorRun(index)
			d.setFlag(start, end, PrivateHost)
		}
	}
}

func (l *line) getTargetFlag() Flag {
	// The DNS server and the local end of a connection are not what the test was calling.
	isPeer := func(address *pattern.Pattern) bool {
		return address.Match(localEndpoint().ReplaceAllString(l.lower, " "))
	}
	switch {
	case l.matches(clusterService) && l.showsSymptom():
		return OwnService
	case l.matches(loopbackAddress) && l.showsSymptom() && isPeer(loopbackAddress.Pattern):
		return Loopback
	case l.matches(hostReference) && privateHost.Match(l.lower) && unreachableHost.Match(l.lower) && isPeer(privateHost):
		return PrivateHost
	}
	return 0
}

// findErrorRun returns the adjacent lines around index that report errors or are indented.
func (d *Document) findErrorRun(index int) (start, end int) {
	belongs := func(l *line) bool { return l.kind >= kindSummary || l.level == levelError || l.indent > 0 }
	for start = index; start > 0 && belongs(&d.lines[start-1]) && d.lines[start-1].flags&PrivateHost == 0; {
		start--
	}
	if d.lines[min(index+1, len(d.lines)-1)].flags&PrivateHost != 0 {
		return start, index + 1
	}
	return start, d.findEnd(index, belongs)
}
