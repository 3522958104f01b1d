package httpclient

import (
	"errors"
	"sync/atomic"
)

// ErrBudget is returned, wrapped, for each request that exceeds a Budget.
var ErrBudget = errors.New("the request budget is spent")

// Budget counts the API requests that may still be made.
type Budget struct{ remaining atomic.Int64 }

// NewBudget returns a budget of the given number of requests.
func NewBudget(requests int) *Budget {
	var b Budget
	b.remaining.Store(int64(requests))
	return &b
}

// Spend takes one request from the budget. A nil budget has no limit.
func (b *Budget) Spend() error {
	if b != nil && b.remaining.Add(-1) < 0 {
		return ErrBudget
	}
	return nil
}

// Exceeded reports whether a request was refused, in which case fetched jobs may be incomplete.
func (b *Budget) Exceeded() bool { return b != nil && b.remaining.Load() < 0 }
