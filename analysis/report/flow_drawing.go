package report

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/replay"
)

// Lengths in a drawing, in pixels.
const (
	letterWidth  = 7.3
	lineHeight   = 18
	cardPadding  = 6
	columnGap    = 8
	sideWidth    = 50
	minColumn    = 100
	postingPitch = 38
	// maxLetters is where a label is cut. Its tooltip has all of it.
	maxLetters = 44
	// nameLetters is where an account's name goes on to the next line, if a colon allows it.
	nameLetters = 12
	// maxFitted is the widest drawing that shrinks to its panel. A wider one would be unreadable, so it scrolls.
	maxFitted = 1100
)

// flowLayout gives each account a column, the same in every step. Postings then
// run across in their order, so no two arrows meet, whatever cycles they form.
type flowLayout struct {
	accounts []replay.Account
	// total also counts the accounts that have no column.
	total  int
	column int
}

// label is a line of text.
type label struct{ text, class string }

func layOutFlow(steps []explain.StepExample) flowLayout {
	var accounts []replay.Account
	seen := map[replay.Account]bool{}
	place := func(account replay.Account) {
		if !seen[account] {
			seen[account], accounts = true, append(accounts, account)
		}
	}
	for _, step := range steps {
		// Payers go first, so that money runs from left to right.
		for _, posting := range step.Outcome.Postings {
			from, _ := replay.Ends(posting)
			place(from.Account)
		}
		for _, posting := range step.Outcome.Postings {
			_, to := replay.Ends(posting)
			place(to.Account)
		}
	}
	for _, step := range steps {
		for _, change := range step.Changes {
			place(change.Account)
		}
	}
	l := flowLayout{total: len(accounts), column: minColumn}
	l.accounts, _ = firstRows(accounts)
	for _, step := range steps {
		var labels []label
		for _, account := range l.accounts {
			before, after := balanceLabels(step, account)
			labels = slices.Concat(labels, nameLabels(step, account), before, after)
		}
		for _, posting := range l.postings(step) {
			labels = append(labels, amountLabel(posting))
		}
		for _, each := range labels {
			l.column = max(l.column, each.width()+2*cardPadding+columnGap)
		}
	}
	return l
}

func (l label) width() int {
	return int(letterWidth * float64(utf8.RuneCountInString(shorten(l.text))))
}

func shorten(text string) string {
	letters := []rune(oneLine(text))
	if len(letters) > maxLetters {
		letters = slices.Concat(letters[:maxLetters/2], []rune("…"), letters[len(letters)-maxLetters/2+1:])
	}
	return string(letters)
}

// nameLabels gives the account, and the variables that stand for it.
func nameLabels(step explain.StepExample, account replay.Account) []label {
	var labels []label
	for segment := range strings.SplitAfterSeq(account.String(), ":") {
		if last := len(labels) - 1; last >= 0 && len(labels[last].text+segment) <= nameLetters {
			labels[last].text += segment
		} else {
			labels = append(labels, label{text: segment, class: "account"})
		}
	}
	var names []string
	for _, variable := range step.Variables {
		if variable.Value == account.String() {
			names = append(names, variable.Text)
		}
	}
	if names != nil {
		labels = append(labels, label{text: strings.Join(names, " = "), class: "faint"})
	}
	return labels
}

func balanceLabels(step explain.StepExample, account replay.Account) (before, after []label) {
	changes, more := firstRows(slices.DeleteFunc(slices.Clone(step.Changes), func(c replay.Change) bool { return c.Account != account }))
	for _, change := range changes {
		before = append(before, label{text: fmt.Sprint(change.Asset, " ", change.Before)})
		after = append(after, label{text: fmt.Sprint(change.Asset, " ", change.After)})
		if delta := new(big.Int).Sub(change.After, change.Before); delta.Sign() != 0 {
			after = append(after, label{text: fmt.Sprintf("(%+d)", delta), class: map[int]string{1: "gain", -1: "loss"}[delta.Sign()]})
		}
	}
	if more != "" {
		before, after = append(before, label{text: more, class: "faint"}), append(after, label{text: more, class: "faint"})
	}
	return before, after
}

func amountLabel(posting replay.Posting) label {
	from, _ := replay.Ends(posting)
	return label{text: fmt.Sprint(from.Asset, " ", posting.Amount)}
}

// postings gives the first of those whose ends both have a column.
func (l flowLayout) postings(step explain.StepExample) []replay.Posting {
	postings, _ := firstRows(slices.DeleteFunc(slices.Clone(step.Outcome.Postings), func(posting replay.Posting) bool {
		from, to := replay.Ends(posting)
		return !slices.Contains(l.accounts, from.Account) || !slices.Contains(l.accounts, to.Account)
	}))
	return postings
}

func (l flowLayout) middleOf(account replay.Account) int {
	return sideWidth + slices.Index(l.accounts, account)*l.column + l.column/2
}

// draw sets one transaction: the balances before, what moved, and the balances after.
func (l flowLayout) draw(w *markupWriter, step explain.StepExample) {
	var names, before, after [][]label
	for _, account := range l.accounts {
		first, last := balanceLabels(step, account)
		names, before, after = append(names, nameLabels(step, account)), append(before, first), append(after, last)
	}
	postings, banner := l.postings(step), bannerOf(step.Outcome)
	beforeTop := 1 + heightOf(names)
	flowTop := beforeTop + heightOf(before)
	afterTop := flowTop + max(1, len(postings))*postingPitch + lineHeight
	width := sideWidth + max(len(l.accounts)*l.column, banner.width()+4*cardPadding+columnGap)
	height := afterTop + heightOf(after) + 1

	class := "fitted"
	if width > maxFitted {
		class = "wide"
	}
	w.add(`<figure><svg xmlns="http://www.w3.org/2000/svg" class="%s" width="%d" height="%d" viewBox="0 0 %[2]d %[3]d" role="group" aria-label="Money flow">`, class, width, height)
	for i, account := range l.accounts {
		x, cardWidth := l.middleOf(account), l.column-columnGap
		left := x - cardWidth/2
		w.add(`<path class="lifeline" d="M%d %dV%d"/>`, x, flowTop, afterTop)
		for _, edges := range [][2]int{{1, flowTop}, {afterTop, height - 1}} {
			w.add(`<rect class="card" x="%d" y="%d" width="%d" height="%d" rx="6"/>`, left, edges[0], cardWidth, edges[1]-edges[0])
		}
		w.add(`<path class="divider" d="M%d %dh%d"/>`, left, beforeTop, cardWidth)
		w.labels(x, 1, names[i])
		w.labels(x, beforeTop, before[i])
		w.labels(x, afterTop, after[i])
	}
	if len(l.accounts) > 0 {
		w.labels(0, beforeTop, []label{{text: "Before", class: "side faint"}})
		w.labels(0, afterTop, []label{{text: "After", class: "side faint"}})
	}
	for i, posting := range postings {
		l.drawPosting(w, posting, flowTop+(i+1)*postingPitch-cardPadding)
	}
	if banner.text != "" {
		top := (flowTop+afterTop-lineHeight)/2 - cardPadding
		w.add(`<g class="banner %s"><rect x="%d" y="%d" width="%d" height="%d" rx="6"/>`,
			banner.class, sideWidth+columnGap/2, top, width-sideWidth-columnGap, lineHeight+2*cardPadding)
		w.labels((sideWidth+width)/2, top, []label{banner})
		w.add(`</g>`)
	}
	w.add(`</svg></figure>`)
	if all := len(step.Outcome.Postings); len(l.accounts) < l.total || len(postings) < all {
		w.add(`<p class="faint">Drawn: %d of %d postings, and %d of %d accounts.</p>`, len(postings), all, len(l.accounts), l.total)
	}
}

// bannerOf says why nothing moved, or is empty.
func bannerOf(outcome replay.Outcome) label {
	switch {
	case outcome.Failure != nil:
		return label{text: "✗ fails: " + engine.FailureKind(outcome.Failure), class: "failed"}
	case len(outcome.Postings) == 0:
		return label{text: "succeeds with no postings", class: "faint"}
	}
	return label{}
}

func heightOf(cards [][]label) int {
	lines := 1
	for _, labels := range cards {
		lines = max(lines, len(labels))
	}
	return lines*lineHeight + 2*cardPadding
}

func (l flowLayout) drawPosting(w *markupWriter, posting replay.Posting, y int) {
	const head, loop = 10, 34
	from, to := replay.Ends(posting)
	start, end := l.middleOf(from.Account), l.middleOf(to.Account)
	back := head
	if start < end {
		back = -head
	}
	w.add(`<g class="posting"><title>%s</title>`, describePosting(posting))
	labelTop := y - lineHeight - cardPadding - 3
	if start == end {
		y, labelTop = y-2, labelTop-2
		w.add(`<circle cx="%d" cy="%d" r="3.5"/><path class="shaft" d="M%d %dh%da6 6 0 0 1 0 12H%d"/>`, start, y, start, y, loop, end+back)
		y += 12
	} else {
		w.add(`<circle cx="%d" cy="%d" r="3.5"/><path class="shaft" d="M%d %dH%d"/>`, start, y, start, y, end+back)
	}
	w.add(`<path d="M%d %dl%d -5v10z"/>`, end, y, back)
	// Beside the payer, a label stays clear of the columns that its arrow crosses.
	w.labels(start+max(-l.column, min(l.column, end-start))/2, labelTop, []label{amountLabel(posting)})
	w.add(`</g>`)
}

// labels centres lines on x, in a card that starts at top.
func (w *markupWriter) labels(x, top int, labels []label) {
	const ascent = 13
	for i, l := range labels {
		w.add(`<text class="%s" x="%d" y="%d">%s`, l.class, x, top+cardPadding+ascent+i*lineHeight, shorten(l.text))
		if shorten(l.text) != l.text {
			w.add(`<title>%s</title>`, l.text)
		}
		w.add(`</text>`)
	}
}
