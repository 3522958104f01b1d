package actions

import (
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
)

func TestCheckFailedTaskCount(t *testing.T) {
	row := func(status string) string {
		return "<tr>\n<td>" + status + "</td>\n<td>9 seconds</td><td>\n\n[report-Failed](x)\n\n</td></tr>\n"
	}
	for text, expected := range map[string]int{
		"The pipeline has <b>failed</b>": 0,
		"<table>\n" + row("🟢 Succeeded") + row("🔴 Failed") + row("❌ Failed") + "</table>":                                                                            2,
		"| deploy | 1m |  | :heavy_check_mark: SUCCESS |  |\n| e2e | 9m |  | :x: FAILURE | :x: 3 failure(s) |\n| scan | 1s |  | :heavy_exclamation_mark: ERROR |  |": 2,
	} {
		t.Run(text, func(t *testing.T) {
			if actual := (&check{text: text}).toJob(ci.Job{}).FailedTasks; actual != expected {
				t.Errorf("%d failed tasks, expected %d, in\n%s", actual, expected, text)
			}
		})
	}
}
