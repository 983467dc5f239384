package wire

import (
	"encoding/base64"
	"encoding/json"
)

// This file is all that is known of versions 1 and 2. Files of them have been released, so
// nothing here may change.

// upgrade reads what follows the core in those versions: the settings, and in version 2 the
// sections, which are all required. It returns the sections that version 3 has for them.
func upgrade(c *Codec, version uint32) sections {
	var settings map[string]string
	found := sections{map[string]string{}, map[string]string{}}
	c.Map(&settings)
	if version == 2 {
		c.Map(&found.required)
	}
	if version == 2 && len(found.required) == 0 {
		c.err = errMalformed
	}

	// These were entries of the settings. The first is a model's, and the others are statistics'.
	unpack := func(key string, to map[string]string, section string) {
		if text, ok := settings[key]; ok {
			data, err := base64.StdEncoding.DecodeString(text)
			if err != nil {
				c.err = errMalformed
			}
			to[section] = string(data)
			delete(settings, key)
		}
	}
	unpack("(spreads)", found.skippable, "spreads")
	unpack("(learnt)", found.required, "calibration")
	if column := settings["weight_column"]; column != "" {
		found.skippable["weight_column"] = string(Encode(func(c *Codec) { c.String(&column) }))
	}
	if section, ok := upgradeReading(settings["reading"]); ok {
		found.required["reading"] = section
		delete(settings, "reading")
	}

	if len(settings) > 0 {
		found.skippable["settings"] = string(Encode(func(c *Codec) { c.Map(&settings) }))
	}
	return found
}

// upgradeReading converts the JSON of a reading. Any other text is a note of the user's own.
func upgradeReading(text string) (section string, ok bool) {
	var r struct {
		Missing      []string
		DecimalComma bool `json:"decimal_comma"`
		Grouped      bool
		Dates, Units map[string]string
		ExtraColumns bool `json:"extra_columns"`
	}
	if json.Unmarshal([]byte(text), &r) != nil {
		return "", false
	}
	for column := range r.Dates {
		r.Dates[column] += " (UTC)" // these versions applied a time's offset
	}
	section = string(Encode(func(c *Codec) {
		c.Strings(&r.Missing)
		c.Bool(&r.DecimalComma)
		c.Bool(&r.Grouped)
		c.Bool(&r.ExtraColumns)
		c.Map(&r.Dates)
		c.Map(&r.Units)
	}))
	return section, len(r.Missing)+len(r.Dates)+len(r.Units) > 0 || r.DecimalComma || r.Grouped || r.ExtraColumns
}
