package setup

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/flakesift/flakesift/internal/atomicfile"
	"github.com/flakesift/flakesift/internal/config"
)

// WriteStatus is what WriteFile did.
type WriteStatus int

// The results of WriteFile.
const (
	Written WriteStatus = iota
	UpToDate
	// Kept means that the file exists with other content, and was not replaced.
	Kept
)

// WriteFile writes a file below root. It replaces other content only if overwrite is set.
func WriteFile(root, name, text string, overwrite bool) (WriteStatus, error) {
	path := filepath.Join(root, name)
	switch existing, err := os.ReadFile(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return Kept, err
	case strings.ReplaceAll(string(existing), "\r\n", "\n") == text:
		return UpToDate, nil
	case !overwrite:
		return Kept, nil
	}
	return Written, atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// ConfigHeader starts the configuration file.
const ConfigHeader = "# flakesift's settings: https://github.com/flakesift/flakesift/blob/main/docs/configuration.md\n"

// FormatSettings returns the settings that differ from the defaults, as YAML.
func (in *Inspection) FormatSettings() string {
	var text strings.Builder
	if len(in.Hosts) > 0 {
		text.WriteString("fetch:\n  # Links in a pull request's checks and comments are followed only to these.\n  hosts:\n")
		// A list replaces the default hosts, so it repeats them.
		hosts := slices.Concat(in.Hosts, config.DefaultHosts())
		slices.Sort(hosts)
		for _, host := range slices.Compact(hosts) {
			text.WriteString("    - " + strconv.Quote(host) + "\n")
		}
	}
	if len(in.RerunCommands) > 0 {
		text.WriteString("publish:\n  # The pull request comments that rerun each system's jobs.\n  rerun_commands:\n")
		for _, system := range slices.Sorted(maps.Keys(in.RerunCommands)) {
			text.WriteString("    " + string(system) + ": " + strconv.Quote(in.RerunCommands[system]) + "\n")
		}
	}
	return text.String()
}
