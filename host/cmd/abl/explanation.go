package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"example.com/abl/host/explain"
	"example.com/abl/sdk"
)

func (p *page) refinement(overview *explain.Overview) {
	if overview.Definition != nil {
		p.paragraphf("%s", overview.Definition)
	}
	if len(overview.LearnedRules) == 0 {
		p.paragraphf("No rule was learned, so the program is unchanged.")
		return
	}
	p.paragraphf("Learned rules\n  %s", strings.Join(overview.LearnedRules, "\n  "))
	if len(overview.Conflicts) == 0 {
		p.paragraphf("No conflict was resolved.")
	}
	p.conflicts(overview.Conflicts)
}

func (p *page) unexplained(overview *explain.Overview, most int) {
	count := len(overview.Unexplained)
	if count == 0 {
		p.paragraphf("Every training example is explained.")
		return
	}
	p.paragraphf("Training examples that the result does not explain: %d", count)
	if overview.Note != "" {
		p.linef("Only their places are known, since %s.", overview.Note)
		p.linef("  %s", strings.Join(overview.Unexplained[:min(count, most)], "\n  "))
	}
	for _, row := range overview.Rows {
		p.perception(row)
		if row.Review != nil {
			p.linef("  These give %s, but the row has %s. %s", atoms(row.Targets), atoms(row.Review.Observed), row.Review.Judgement())
		} else {
			p.linef("  The row has no target, but these labels break a constraint.")
		}
	}
	if count > most {
		p.paragraphf("--unexplained lists the other %d too.", count-most)
	}
}

func (p *page) accounts(rows []explain.Row) {
	if len(rows) == 0 {
		p.paragraphf("The table has no rows.")
	}
	for _, row := range rows {
		p.perception(row)
		p.answer(row)
		if row.Review != nil {
			p.review(row.Review)
		}
	}
}

func (p *page) perception(row explain.Row) {
	name := fmt.Sprint("row ", row.Number)
	if row.ID != "" {
		name += ", id " + row.ID
	}
	p.paragraphf("%s (%s)", row.Origin, name)
	if row.Context != "" {
		p.linef("  given %s", strings.Join(strings.Fields(row.Context), " "))
	}
	columns := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	for _, label := range row.Labels {
		rival := ""
		if label.Rival != nil {
			rival = "or " + belief(*label.Rival)
		}
		item := label.Item
		if label.Unidentified {
			item += "  (not identified)"
		}
		_, _ = fmt.Fprintf(columns, "  %s\t%s\t%s\n", belief(label.Belief), rival, item)
	}
	_ = columns.Flush() // a page takes whatever is written
}

func (p *page) answer(row explain.Row) {
	if caveat := row.Caveat(); caveat != "" {
		p.linef("%s", caveat)
	}
	if len(row.Targets) == 0 {
		p.linef("Answer: none. No rule derives a target from these labels.")
		return
	}
	p.linef("Answer: %s", atoms(row.Targets))
	if len(row.Proofs) == 0 {
		p.linef("  The run's abduction plugin gives no proofs.")
	}
	p.proofs(row.Proofs, "  ", map[string]bool{})
}

// proofs writes trees, and the derivation of a literal only the first time.
func (p *page) proofs(proofs []sdk.Proof, indent string, shown map[string]bool) {
	for _, proof := range proofs {
		switch {
		case len(proof.Premises) == 0 && proof.Position == "":
			p.linef("%s%s", indent, proof.Literal)
		case len(proof.Premises) == 0:
			p.linef("%s%s  by %s", indent, proof.Literal, proof.Position)
		case shown[proof.Literal]:
			p.linef("%s%s  as above", indent, proof.Literal)
		default:
			shown[proof.Literal] = true
			p.linef("%s%s  by %s  %s", indent, proof.Literal, proof.Position, proof.Rule)
			p.proofs(proof.Premises, indent+"  ", shown)
		}
	}
}

func (p *page) review(review *explain.Review) {
	p.linef("Target: %s. %s", atoms(review.Observed), review.Judgement())
	if review.Verdict == explain.Agrees || len(review.Explanations) == 0 {
		return
	}
	p.linef("  The labellings that give it have probability %.3g in all. The best, each with its share of that:", review.Likelihood)
	for _, explanation := range review.Explanations {
		var changes []string
		for _, change := range explanation.Changes {
			changes = append(changes, belief(change.From)+" -> "+belief(change.To))
		}
		p.linef("  %6.1f%%  %s", 100*explanation.Share, strings.Join(changes, ", "))
	}
}

func belief(b explain.Belief) string { return fmt.Sprintf("%s %.3g", b.Literal, b.Probability) }

func atoms(list []string) string {
	if len(list) == 0 {
		return "none"
	}
	return strings.Join(list, " ")
}

func (p *page) trial(trial *explain.Trial) {
	p.linef("Expected: %s", strings.Join(trial.Rules, " "))
	if trial.Learned {
		p.linef("The run learned it.")
	} else {
		p.exclusions(trial.Excluded)
		p.some("The search was cut short: ", trial.Limits)
	}
	p.paragraphf("In place of the learned rules, it gets %d of %d training examples right; they get %d.",
		trial.Right, trial.Examples, trial.RightAsLearned)
	p.uncovered(trial.Missed, trial.Wrong)
}
