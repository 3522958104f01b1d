package failuretext

import "math/bits"

// Flag is a set of reasons why a line is not what ended the test or the step.
type Flag uint32

// The flags. Flag.String describes each.
const (
	Noise Flag = 1 << iota
	Source
	Title
	Command
	Compared
	Retried
	Captured
	Injected
	Data
	Statistic
	LowSeverity
	Warning
	Teardown
	Superseded
	Outlived
	Loopback
	OwnService
	PrivateHost
	OwnSubject
	Mention

	// AllFlags holds every flag.
	AllFlags = Mention<<1 - 1
	// TargetFlags are about the peer of a failed connection, not about the role of the line.
	TargetFlags = Loopback | OwnService | PrivateHost | OwnSubject
	// NonCauseFlags mark the lines that are no cause of the failure, of any verdict.
	NonCauseFlags = Noise | Source | Title | Retried | Captured | Statistic | LowSeverity | Teardown | Superseded
)

var flagDescriptions = [...]string{
	"is matched by a noise rule",
	"is source code quoted in a traceback",
	"is the name of a test or a step",
	"is a command that the shell echoed",
	"is error text that the test expects, or compares with other error text",
	"is an error that was retried or ignored before the failure",
	"is output that the test printed, and not its failure",
	"is an error that the test's own mock raised",
	"is data that a failed check was looking at",
	"is a statistic",
	"was logged as a warning, or at a lower level, beside an error",
	"was logged as a warning, or at a lower level",
	"is output of the clean-up that followed the failure",
	"is an error after which the step ran other commands",
	"is output after which the step continued",
	"is a failed connection to the same machine, where the product or the test's own server runs",
	"is a failed connection to a service or webhook that may be the product's own",
	"is a download from a private host, which the job may never be able to reach",
	"is an error of the protocol that the test is about",
	"only mentions the error in describing the expected behaviour",
}

// String describes a line by the first of its flags.
func (f Flag) String() string {
	if f&AllFlags == 0 {
		return "says what happened"
	}
	return flagDescriptions[bits.TrailingZeros32(uint32(f))]
}
