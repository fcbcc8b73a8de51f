package specs

import (
	"encoding/json"
	"strings"

	"github.com/numprove/numprove/source"
)

const blank = " \t\r\n"

// member finds the value that the official reader takes for a key of a valid
// JSON object: the last one, in any case.
func member(object source.Span, key string) (value source.Span, err error) {
	decoder := json.NewDecoder(strings.NewReader(object.Text()))
	if _, err := decoder.Token(); err != nil {
		return value, err
	}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return value, err
		}
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			return value, err
		}
		if name, _ := token.(string); strings.EqualFold(name, key) {
			end := object.Start + int(decoder.InputOffset())
			value = object.File.Span(end-len(raw), end)
		}
	}
	return value, nil
}

// layout is how a file sets its JSON.
type layout struct{ newline, step string }

func layoutOf(file *source.File) layout {
	for line := range file.LineCount() {
		if indent := file.Indent(file.Line(line).Start); indent != "" {
			return layout{file.Newline(), indent}
		}
	}
	return layout{file.Newline(), "  "}
}

func (l layout) encode(value any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", l.step)
	err := encoder.Encode(value)
	return strings.TrimSpace(text.String()), err
}

// appended inserts items at the end of an array or object.
func (l layout) appended(container source.Span, items []string) source.Edit {
	file := container.File
	inside := file.Text[container.Start+1 : container.End-1]
	content := strings.TrimRight(inside, blank)
	outer := l.newline + file.Indent(container.Start)
	text := strings.ReplaceAll("\n"+strings.Join(items, ",\n"), "\n", outer+l.step)
	if content != "" {
		text = "," + text
	}
	if !strings.Contains(inside[len(content):], "\n") {
		text += outer
	}
	end := container.Start + 1 + len(content)
	return source.Edit{Span: file.Span(end, end), NewText: text}
}

// list is items for the array under a key.
type list struct {
	key   string
	items []any
}

// extend adds to arrays of the file's top object, and makes those that are missing.
func extend(file *source.File, lists ...list) ([]source.Edit, error) {
	top := file.Span(strings.Index(file.Text, "{"), strings.LastIndex(file.Text, "}")+1)
	l := layoutOf(file)
	var edits []source.Edit
	var members []string
	for _, each := range lists {
		if len(each.items) == 0 {
			continue
		}
		array, err := member(top, each.key)
		if err != nil {
			return nil, err
		}
		whole, err := l.encode(each.items)
		if err != nil {
			return nil, err
		}
		switch {
		case array.File == nil:
			members = append(members, `"`+each.key+`": `+whole)
		case array.Text() == "null":
			edits = append(edits, source.Edit{Span: array, NewText: strings.ReplaceAll(whole, "\n", l.newline+file.Indent(array.Start))})
		default:
			items := strings.Trim(strings.ReplaceAll(whole[1:len(whole)-1], "\n"+l.step, "\n"), "\n")
			edits = append(edits, l.appended(array, []string{items}))
		}
	}
	if members != nil {
		edits = append(edits, l.appended(top, members))
	}
	return edits, nil
}
