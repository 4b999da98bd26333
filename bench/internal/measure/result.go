package measure

import (
	"cmp"
	"math"
	"slices"
)

// A Side is a set of contestants of which the fastest counts.
type Side int

// The sides of a row.
const (
	Ours Side = iota
	Peer
	Limit
	Beside // peers that are only shown, each a side of its own
)

// A Timing is the time of one contestant on one form, done one way.
type Timing struct {
	Side    Side
	Who     string
	How     string
	Seconds float64 // a call's median over the rounds
	ULP     float64 // the largest error, or NaN if it was not measured
}

// A Result is a measured row.
type Result struct {
	Row     Row
	Timings []Timing
}

// Best returns a side's fastest timing. Its Seconds is NaN if there is none.
func (r Result) Best(side Side) Timing {
	timings := slices.DeleteFunc(slices.Clone(r.Timings), func(t Timing) bool { return t.Side != side })
	if len(timings) == 0 {
		return Timing{Side: side, Seconds: math.NaN()}
	}
	return slices.MinFunc(timings, func(a, b Timing) int { return cmp.Compare(a.Seconds, b.Seconds) })
}

// Speedup returns the fastest peer's time over ours, or NaN without a peer.
func (r Result) Speedup() float64 { return r.Best(Peer).Seconds / r.Best(Ours).Seconds }

// SpeedupOver returns a contestant's best time over ours, or NaN if it did not run.
func (r Result) SpeedupOver(who string) float64 {
	seconds := math.NaN()
	for _, t := range r.Timings {
		if t.Who == who && !(seconds < t.Seconds) {
			seconds = t.Seconds
		}
	}
	return seconds / r.Best(Ours).Seconds
}

// Share returns our speed as a fraction of the limit's.
func (r Result) Share() float64 { return r.Best(Limit).Seconds / r.Best(Ours).Seconds }

// A Rule is a row's target. Reaching any one figure meets it, and a zero figure
// does not apply.
type Rule struct {
	Speedup float64
	Share   float64
	Seconds float64 // the time that a call must stay under
	// Level is the fraction by which a peer may lead and still count as level.
	// Two loops that are both bound by memory differ by chance alone.
	Level float64
}

// A Margin is the least speedup that a row needs over one of its alternatives.
type Margin struct {
	Over    string
	Speedup float64
}

// A Verdict says how a row stands against its Rule.
type Verdict string

// The verdicts.
const (
	Met      Verdict = "ok"
	Short    Verdict = "short"  // no peer is faster, but the rule is not met
	Behind   Verdict = "BEHIND" // a peer or an alternative is faster
	Unjudged Verdict = "-"      // the row has no rule
)

// Verdict judges the result by its row's rule and margins.
func (r Result) Verdict() Verdict {
	verdict := r.ruleVerdict()
	for _, m := range r.Row.Margins {
		switch speedup := r.SpeedupOver(m.Over); {
		case speedup < 1:
			return Behind
		case verdict == Met && !(speedup >= m.Speedup):
			verdict = Short
		}
	}
	return verdict
}

func (r Result) ruleVerdict() Verdict {
	switch rule := r.Row.Rule; {
	case rule == Rule{}:
		return Unjudged
	case r.Speedup() < 1-rule.Level:
		return Behind
	case rule.Speedup > 0 && r.Speedup() >= rule.Speedup,
		rule.Share > 0 && r.Share() >= rule.Share,
		r.Best(Ours).Seconds < rule.Seconds:
		return Met
	default:
		return Short
	}
}
