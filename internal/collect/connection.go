package collect

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"sync"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// outageLogInterval is the spacing of the log lines that cover an outage. It is
// within the lag of the built-in rule apiserver-outage, which matches them.
const outageLogInterval = 5 * time.Second

// connectionMonitor lists the periods without an API server as problems, and
// writes those from which the server recovered to the collector's log. It is safe
// for concurrent use.
type connectionMonitor struct {
	output *output
	now    func() time.Time

	mu  sync.Mutex
	log *appendFile
	// wasConnected is set once any server has answered, and isSameCluster until
	// the kubeconfig names another.
	wasConnected, isSameCluster bool
	// failure is the latest error since failedAt. It is nil while the server answers.
	failure     error
	failedAt    time.Time
	periodCount int
}

func (m *connectionMonitor) hasConnected() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.wasConnected
}

// reset notes that the next connection is to another cluster, and is not a recovery.
func (m *connectionMonitor) reset() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.isSameCluster = false
}

func (m *connectionMonitor) reportError(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.failure == nil {
		m.failedAt = m.now()
		m.periodCount++
	}
	// The URL differs for each resource, and adds nothing.
	if urlError, ok := errors.AsType[*url.Error](err); ok {
		err = urlError.Err
	}
	m.failure = err
	if m.wasConnected {
		m.setProblem("the cluster was not recorded after " + formatTime(m.failedAt))
	} else {
		m.setProblem("no cluster was recorded")
	}
}

func (m *connectionMonitor) reportSuccess() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.failure != nil {
		now := m.now()
		m.setProblem(fmt.Sprintf("no cluster was reachable from %s to %s", formatTime(m.failedAt), formatTime(now)))
		if _, isNetworkError := errors.AsType[*net.OpError](m.failure); isNetworkError && m.isSameCluster {
			m.logOutage(now)
		}
	}
	m.failure, m.wasConnected, m.isSameCluster = nil, true, true
}

func (m *connectionMonitor) setProblem(summary string) {
	m.output.problems.set(fmt.Sprint("connection ", m.periodCount), ci.Problem{File: clusterDir, Message: summary + ": " + m.failure.Error()})
}

func (m *connectionMonitor) logOutage(recoveredAt time.Time) {
	if m.log == nil {
		m.log = m.output.newAppendFile(collectorLog, &m.output.objectBudget)
	}
	text := m.output.redactor.Text("ERROR API server was unreachable and later recovered: " + m.failure.Error())
	var lines []byte
	for at := m.failedAt; at.Before(recoveredAt); at = at.Add(outageLogInterval) {
		lines = appendLogLine(lines, at, text)
	}
	m.log.writeLines(lines)
}

func (m *connectionMonitor) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.log != nil {
		m.log.close()
	}
}

func formatTime(t time.Time) string { return t.UTC().Format(time.RFC3339) }
