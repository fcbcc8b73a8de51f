package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// topic is the comment above a group of properties.
type topic string

const (
	outcome      topic = "When the script succeeds."
	amounts      topic = "Who pays and who receives how much."
	reach        topic = "No other account is touched."
	conservation topic = "What leaves one account arrives in another."
)

// Assumption restricts the inputs that a draft speaks of.
type Assumption struct {
	Formula    string
	reason     string
	quantified bool
}

// Property is a prop, with a name that is unique in its draft.
type Property struct {
	Name, Formula string
	topic         topic
}

// Draft is the declarations about one script.
type Draft struct {
	Assumptions []Assumption
	Properties  []Property
	// Plain says that there are none because they would only restate the script.
	Plain bool
}

var wordPattern = regexp.MustCompile(`[a-z0-9]+`)

// add makes a name of the words in a description.
func (d *Draft) add(topic topic, description, formula string) {
	stem := strings.Join(wordPattern.FindAllString(strings.ToLower(description), -1), "_")
	if stem[0] <= '9' {
		stem = "account_" + stem
	}
	name := stem
	for n := 2; slices.ContainsFunc(d.Properties, func(p Property) bool { return p.Name == name }); n++ {
		name = fmt.Sprintf("%s_%d", stem, n)
	}
	d.Properties = append(d.Properties, Property{name, formula, topic})
}

// String gives the declarations as source, in commented groups.
func (d *Draft) String() string {
	var text strings.Builder
	last := ""
	write := func(comment, declaration string) {
		if comment != last {
			text.WriteString("\n// " + comment + "\n")
		}
		last = comment
		text.WriteString(declaration + "\n")
	}
	for _, assumption := range d.Assumptions {
		write(assumption.reason, "assume "+assumption.Formula)
	}
	for _, topic := range []topic{outcome, amounts, reach, conservation} {
		for _, p := range d.Properties {
			if p.topic == topic {
				write(string(topic), p.String())
			}
		}
	}
	return strings.TrimPrefix(text.String(), "\n")
}

func (p Property) String() string {
	if strings.Contains(p.Formula, "\n") {
		return "prop " + p.Name + ":\n" + p.Formula
	}
	return "prop " + p.Name + ": " + p.Formula
}
