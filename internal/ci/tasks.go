package ci

import (
	"maps"
	"slices"
	"strings"
)

// Task is one of the jobs into which a source divides its files.
type Task[F any] struct {
	Job   Job
	Files []F
}

// SplitTasks sorts files by name and divides them as source.Tasks says. It returns
// the tasks in the order of their names, and the files that belong to none.
func SplitTasks[F any](source Source, files []F, getName func(F) string) (tasks []Task[F], unassigned []F) {
	slices.SortStableFunc(files, func(a, b F) int { return strings.Compare(getName(a), getName(b)) })
	if source.Tasks == nil {
		return nil, files
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = getName(file)
	}
	filesByTask := map[string][]F{}
	for i, task := range source.Tasks(names) {
		filesByTask[task] = append(filesByTask[task], files[i])
	}
	for _, name := range slices.Sorted(maps.Keys(filesByTask)) {
		if name != "" {
			task := Task[F]{Job: source.Job, Files: filesByTask[name]}
			task.Job.Name = name
			tasks = append(tasks, task)
		}
	}
	return tasks, filesByTask[""]
}
