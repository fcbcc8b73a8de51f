package report

import (
	"encoding/xml"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/replay"
)

type drawnPage struct {
	Drawings []struct {
		Class  string   `xml:"class,attr"`
		Width  int      `xml:"width,attr"`
		Texts  []string `xml:"text"`
		Groups []struct {
			Title string `xml:"title"`
			Text  string `xml:"text"`
			Start struct {
				X int `xml:"cx,attr"`
			} `xml:"circle"`
			Paths []struct {
				D string `xml:"d,attr"`
			} `xml:"path"`
		} `xml:"g"`
	} `xml:"figure>svg"`
	Paragraphs []string `xml:"p"`
}

func drawn(t *testing.T, example *explain.Example) (page drawnPage, markup string) {
	t.Helper()
	var w markupWriter
	w.example(example)
	if err := xml.Unmarshal([]byte("<main>"+w.out.String()+"</main>"), &page); err != nil {
		t.Fatal(err)
	}
	return page, w.out.String()
}

func paying(from, to string, amount int64) replay.Posting {
	return replay.Posting{Source: from, Destination: to, Asset: "EUR", Amount: big.NewInt(amount)}
}

func TestFlowArrowsRunFromPayerToPayee(t *testing.T) {
	postings := []replay.Posting{paying("a", "b", 5), paying("b", "a", 3), paying("b", "b", 1)}
	payer, _ := replay.Ends(postings[0])
	page, markup := drawn(t, &explain.Example{
		Outcome: replay.Outcome{Postings: postings},
		Changes: []replay.Change{{Holding: payer, Before: big.NewInt(9), After: big.NewInt(7)}},
	})
	drawing := page.Drawings[0]
	if want := []string{"@a", "EUR 9", "EUR 7", "(-2)", "@b", "Before", "After"}; !slices.Equal(drawing.Texts, want) {
		t.Errorf("got %q in %s", drawing.Texts, markup)
	}
	a, b := sideWidth+minColumn/2, sideWidth+3*minColumn/2
	for i, want := range [][2]int{{a, b}, {b, a}, {b, b}} {
		arrow := drawing.Groups[i]
		if arrow.Start.X != want[0] || !strings.HasPrefix(arrow.Paths[1].D, fmt.Sprintf("M%d ", want[1])) || arrow.Text != "EUR "+postings[i].Amount.String() {
			t.Errorf("posting %d is drawn as %+v", i, arrow)
		}
	}
}

func TestFlowDrawsEachStepAndKeepsTextAsText(t *testing.T) {
	const hostile = `</text><img src="x">&`
	page, markup := drawn(t, &explain.Example{Note: hostile, Steps: []explain.StepExample{
		{Script: hostile, Outcome: replay.Outcome{Postings: []replay.Posting{paying(hostile, "b", 1)}}},
		{Variables: []explain.Shown{{Text: "$s", Value: hostile}}, Outcome: replay.Outcome{Failure: &replay.Failure{Kind: "missing_funds", Message: hostile}}},
	}})
	if len(page.Drawings) != 2 || strings.Contains(markup, "<img") || page.Drawings[0].Texts[0] != "@"+hostile {
		t.Fatal(markup)
	}
	if got := page.Drawings[1].Groups[0].Text; got != "✗ fails: missing funds" {
		t.Errorf("the failure is drawn as %q", got)
	}
}

func TestFlowOfFiveAccountsFitsASidePanel(t *testing.T) {
	var example explain.Example
	for _, payee := range []string{"sellers:seller1:payable:pending", "platform:revenue:commission", "platform:taxes:vat", "couriers:courier1:tips"} {
		example.Outcome.Postings = append(example.Outcome.Postings, paying("orders:order1:escrow:held", payee, 10000))
	}
	if page, _ := drawn(t, &example); page.Drawings[0].Width > 600 || page.Drawings[0].Class != "fitted" {
		t.Errorf("it is %s, at %d pixels", page.Drawings[0].Class, page.Drawings[0].Width)
	}
}

func TestFlowSaysWhatItLeavesOut(t *testing.T) {
	var example explain.Example
	for i := range 30 {
		example.Outcome.Postings = append(example.Outcome.Postings, paying("a", fmt.Sprint("b", i), 1))
	}
	page, _ := drawn(t, &example)
	if want := "Drawn: 19 of 30 postings, and 20 of 31 accounts."; len(page.Drawings[0].Groups) != 19 || !slices.Contains(page.Paragraphs, want) {
		t.Errorf("got %q, want %q", page.Paragraphs, want)
	}
}
