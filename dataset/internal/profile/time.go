package profile

// AddTime counts a time from a source with types as [Profile.Add] would count its text, if
// earlier ones have shown all that the text could. Otherwise it returns false.
func (p *Profile) AddTime() bool {
	const iso = 1 // the bit of the first of cell.CommonPatterns
	if p.Count[Date] == 0 || p.IsTarget || !p.Dates.IsZero() || p.misfits&iso != 0 {
		return false
	}
	if p.Patterned > 0 {
		p.Patterned++
	}
	p.Cells++
	p.Count[Date]++
	return true
}
