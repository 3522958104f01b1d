package author

import "cmp"

// describe returns what an editor shows for a key of a type.
func describe(typeName, key string) string {
	return cmp.Or(descriptions[typeName+"."+key], descriptions[key])
}

var descriptions = map[string]string{
	"rules":      "The signatures.",
	"milestones": "The records that show that an object was ready or being deleted, for after and before.",
	"state":      "The state that a matching record shows its object to have reached.",

	"id":       "A unique name. A rule replaces an earlier or built-in rule with the same id.",
	"summary":  "The cause, in one sentence. Reports give it as the reason.",
	"verdict":  "flake and regression decide, note is only shown, and noise hides what it matches from other rules.",
	"in":       "What to look at. The default is the failure's text.",
	"match":    "Conditions that must all hold.",
	"any":      "Alternative conditions, of which one must hold.",
	"unless":   "Conditions of which none may hold.",
	"tests":    "A pattern for the names of the tests whose failures the rule matches or explains.",
	"jobs":     "A pattern for the names of the jobs in which the rule applies.",
	"at_least": "How much evidence makes a finding.",
	"after":    "Keep only records seen after their object reached this state.",
	"before":   "Keep only records seen before their object reached this state.",
	"explains": "Which failures a finding can account for.",
	"outage":   "Marks a matching record as the start of an outage of a component.",
	"category": "A word that groups causes in reports.",
	"advice":   "What the reader should do next.",
	"owner":    "Who is responsible for this cause. It outranks CODEOWNERS.",
	"issue":    "A link to where the cause is tracked.",
	"expires":  "The last day, in UTC, on which the rule excuses or hides anything.",
	"disabled": "Switches off the earlier or built-in rule with this id.",
	"examples": "Texts that `flakesift rules test` tries the rule on.",

	"text":      "The failure's text, the raw log entry, or one line for an event or container.",
	"message":   "The parsed message. For a structured log entry, its message and error, joined by a colon.",
	"reason":    "An event's or container's reason, such as BackOff or OOMKilled.",
	"type":      "An event's Normal or Warning, or a container's running, waiting or terminated.",
	"level":     "A log entry's debug, info, warning, error or fatal.",
	"namespace": "The namespace of the record's object.",
	"object":    "The name of the record's object.",
	"kind":      "The kind of the record's object, such as Pod.",
	"container": "The container's name.",
	"component": "Who reported it: an event's source, a journal's unit or a logger.",
	"node":      "The node's name.",
	"file":      "The path of the file within the job.",
	"exit_code": "The exit code of a container.",
	"restarts":  "The least number of restarts of a container.",

	"count":   "The least number of occurrences, with an event's repeats.",
	"objects": "The least number of distinct objects.",
	"within":  "The span that must hold them, such as 2m. The default is the whole job.",

	"symptoms": "The symptoms that a finding explains. Without this and failure, it explains any symptom.",
	"failure":  "A pattern for the text of further failures that a finding explains.",
	"lead":     "How long before a record the incident began. The default is 15s.",
	"lag":      "How long after a record the incident lasted. The default is 1m.",
	"reach":    "touched: tests that use what the finding names. cluster: every test that ran at the time.",

	"Outage.component": "The name of the component. The default is the pod or file that wrote the record.",
	"kinds":            "The kinds of object that the component reconciles.",
	"until":            "The id of a rule whose records show that the component is back.",

	"Examples.match":    "Examples that the rule must match.",
	"Examples.no_match": "Examples that the rule must not match.",
	"Example.in":        "What the example is. The default is the first thing that the rule looks at.",
	"Example.text":      "A failure's text, a raw log entry, or an event's or container's message.",
	"Example.test":      "The name of the failed test.",
	"Example.restarts":  "The container's restarts.",
}
