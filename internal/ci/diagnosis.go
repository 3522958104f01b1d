package ci

import "time"

// Diagnosis is the state of the Kubernetes objects that a failed test used.
type Diagnosis struct {
	// Chain leads from the object that the failure names, through owner
	// references and claims, to the object that is stuck. It is never empty.
	Chain []ChainLink `json:"chain"`
	// Outage is set if the last object of Chain was waiting for a component that was down.
	Outage *Outage `json:"outage,omitempty"`
}

// ChainLink is one object of a Diagnosis.
type ChainLink struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	// Status is one redacted line. For the last link it is the reason why the object is stuck.
	Status  string    `json:"status"`
	Created time.Time `json:"created,omitzero"`
	// Location is the source of Status.
	Location
}

// Outage is the interval during which a cluster component was down.
type Outage struct {
	Component string    `json:"component"`
	Rule      string    `json:"rule"`
	Start     time.Time `json:"start"`
	// End is zero if the component was not seen again.
	End time.Time `json:"end,omitzero"`
	// Wait is the part of the test's window in which its object waited for the component.
	Wait Window `json:"wait"`
	// Location is the record that starts the outage.
	Location
}
