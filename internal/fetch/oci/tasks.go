package oci

import (
	"slices"
	"strings"
)

// taskLogsDirectory is the directory of a pipeline's own logs, one for each TaskRun.
const taskLogsDirectory = "tekton-logs"

// assignTasks returns each file's task, or "". Each top-level directory is one,
// because each had its own cluster, and a TaskRun's log is named after it.
func assignTasks(names []string) []string {
	owners := make([]string, len(names))
	for i, name := range names {
		if dir, _, nested := strings.Cut(name, "/"); nested && dir != taskLogsDirectory && !strings.HasPrefix(dir, ".") {
			owners[i] = strings.TrimSuffix(dir, ".tar.gz")
		}
	}
	known := slices.Compact(slices.Sorted(slices.Values(owners)))
	for i, name := range names {
		if taskRun, ok := strings.CutPrefix(name, taskLogsDirectory+"/"); ok {
			taskRun = "-" + strings.TrimSuffix(taskRun, ".log")
			for _, task := range known {
				if len(task) > len(owners[i]) && strings.HasSuffix(taskRun, "-"+task) {
					owners[i] = task
				}
			}
		}
	}
	return owners
}
