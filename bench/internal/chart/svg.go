package chart

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"math"
	"strings"
)

// The layout, in pixels.
const (
	width, margin       = 860, 24
	plotLeft, plotRight = 370, 750
	plotTop, lineHeight = 84, 42
	footHeight          = 84
)

// The picture paints its own background, since an image cannot know the theme
// of the page around it. Either palette is therefore legible on either theme.
const style = `<style>
text { font: 12px -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #59636e }
.title, .strong { font-size: 14px; font-weight: 600; fill: #1f2328 }
.title { font-size: 18px }
.middle { text-anchor: middle }
.end { text-anchor: end }
.card { fill: #ffffff; stroke: #d1d9e0 }
.grid { stroke: #e4e8ec }
.level { stroke: #59636e; stroke-width: 1.5 }
.ahead { fill: #0969da; stroke: #0969da }
.behind { fill: #bc4c00; stroke: #bc4c00 }
.range { stroke-width: 6; stroke-linecap: round; opacity: 0.4 }
@media (prefers-color-scheme: dark) {
text { fill: #9198a1 }
.title, .strong { fill: #f0f6fc }
.card { fill: #0d1117; stroke: #3d444d }
.grid { stroke: #262c36 }
.level { stroke: #9198a1 }
.ahead { fill: #58a6ff; stroke: #58a6ff }
.behind { fill: #f0883e; stroke: #f0883e }
}
</style>`

// SVG draws our speed relative to the fastest peer, with a line for each family.
func (m Measurements) SVG() ([]byte, error) {
	summaries := summarize(m.Records)
	if len(summaries) == 0 {
		return nil, errors.New("nothing to chart: no row of a charted family was measured beside a peer")
	}
	c := newCanvas(summaries)
	const title = "avokern's speed relative to the fastest peer"
	height := c.bottom + footHeight
	c.element(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img">`, width, height)
	c.element("<title>%s</title>\n%s", title, style)
	c.element(`<rect class="card" x="0.5" y="0.5" width="%d" height="%d" rx="6"/>`, width-1, height-1)
	c.text("title", margin, 36, title)
	c.text("", margin, 57, "A dot is the geometric mean of a family's cases, and a bar spans them, up to the axis's end. Right of 1× is faster.")
	c.axis()
	for i, s := range summaries {
		c.family(s, plotTop+i*lineHeight+lineHeight/2)
	}
	c.text("", margin, height-36, "Each case is set against whichever of the named peers was fastest on it.")
	c.text("", margin, height-18, fmt.Sprintf("%s. Target: %s.", m.Machine.Processor, m.Machine.Target))
	c.element("</svg>")
	return c.Bytes(), nil
}

// A canvas has a logarithmic axis of ratios.
type canvas struct {
	bytes.Buffer
	first, last float64 // the powers of two at the ends of the axis
	bottom      int     // of the plot
}

// widest ends the axis, so that a few extreme cases do not squeeze the rest.
const widest = 8

func newCanvas(summaries []summary) *canvas {
	c := &canvas{first: -1, last: 1, bottom: plotTop + len(summaries)*lineHeight}
	for _, s := range summaries {
		c.first, c.last = min(c.first, math.Floor(math.Log2(s.low))), max(c.last, math.Ceil(math.Log2(max(min(s.high, widest), s.mean))))
	}
	return c
}

func (c *canvas) x(ratio float64) int {
	return plotLeft + int(math.Round((plotRight-plotLeft)*(math.Log2(ratio)-c.first)/(c.last-c.first)))
}

func (c *canvas) axis() {
	for power := c.first; power <= c.last; power++ {
		ratio, line, label := math.Exp2(power), "grid", "middle"
		if power == 0 {
			line, label = "level", "middle strong"
		}
		c.line(line, c.x(ratio), plotTop, c.x(ratio), c.bottom)
		c.text(label, c.x(ratio), c.bottom+18, fmt.Sprintf("%g×", ratio))
	}
}

func (c *canvas) family(s summary, y int) {
	c.text("strong", margin, y-2, s.title)
	c.text("", margin, y+13, strings.Join(s.peers, ", "))
	colour := "ahead"
	if s.mean < 1 {
		colour = "behind"
	}
	c.line("range "+colour, c.x(s.low), y, min(c.x(s.high), plotRight), y)
	c.element(`<circle class="%s" cx="%d" cy="%d" r="5.5"/>`, colour, c.x(s.mean), y)
	c.text("strong end", width-margin, y-2, fmt.Sprintf("%.2f×", s.mean))
	cases := fmt.Sprint(s.rows, " cases")
	if s.rows == 1 {
		cases = "1 case"
	}
	c.text("end", width-margin, y+13, cases)
}

func (c *canvas) text(class string, x, y int, text string) {
	c.element(`<text class="%s" x="%d" y="%d">%s</text>`, class, x, y, html.EscapeString(text))
}

func (c *canvas) line(class string, x1, y1, x2, y2 int) {
	c.element(`<line class="%s" x1="%d" y1="%d" x2="%d" y2="%d"/>`, class, x1, y1, x2, y2)
}

func (c *canvas) element(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }
