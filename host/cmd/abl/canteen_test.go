package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

// A dish is drawn as an ellipse on a pale tray.
type dish struct {
	name   string
	price  int
	colour color.RGBA
	flat   float64 // its height, as a share of its width
}

// The last dish is the one that the tutorial's rules lack.
var dishes = []dish{
	{"apple", 1, color.RGBA{190, 40, 40, 255}, 1},
	{"Café crème", 2, color.RGBA{110, 70, 40, 255}, 0.9},
	{"salad", 4, color.RGBA{70, 160, 60, 255}, 0.7},
	{"sandwich", 7, color.RGBA{220, 180, 90, 255}, 0.45},
	{"plum cake", 5, color.RGBA{90, 50, 170, 255}, 0.6},
}

// A canteen writes the pictures and tables that the tutorial's reader is taken to have.
type canteen struct {
	*rand.Rand
	files map[string][]byte
}

func writeCanteen(t *testing.T, folder string) {
	c := &canteen{rand.New(rand.NewPCG(1, 2)), map[string][]byte{}}
	known := dishes[:len(dishes)-1]
	for _, dish := range known {
		for i := range 10 {
			c.files[fmt.Sprintf("by-class/%s/%d.png", dish.name, i)] = c.draw(dish)
		}
	}
	c.till("march.csv", 3, 50, known)
	c.till("april.csv", 4, 100, dishes)
	c.files["today.csv"] = fmt.Appendf(nil, "Left photo;Right photo\n%s;%s\n%s;\n", c.photo(dishes[2]), c.photo(dishes[1]), c.photo(dishes[3]))
	for name, content := range c.files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(folder, name), content, 0o600))
	}
}

func (c *canteen) till(name string, month, rows int, menu []dish) {
	table := []byte("Date;Left photo;Right photo;Total;Notes\r\n")
	for row := range rows {
		left, right := menu[c.IntN(len(menu))], menu[c.IntN(len(menu))]
		second, note := "", "takeaway"
		if row%5 == 2 {
			right.price = 0
		} else {
			second, note = c.photo(right), ""
		}
		table = fmt.Appendf(table, "%02d.%02d.2026;%s;%s;%d,00;%s\r\n", 1+row/7, month, c.photo(left), second, left.price+right.price, note)
	}
	c.files[name] = table
}

func (c *canteen) photo(d dish) string {
	name := fmt.Sprintf("IMG_%04d.png", len(c.files))
	c.files["photos/"+name] = c.draw(d)
	return name
}

func (c *canteen) draw(d dish) []byte {
	width, height := 7+c.IntN(3), 7+c.IntN(3)
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	middleX, middleY, radius := 0.4+0.2*c.Float64(), 0.4+0.2*c.Float64(), 0.3+0.1*c.Float64()
	for y := range height {
		for x := range width {
			pixel := color.RGBA{220, 220, 210, 255}
			if math.Hypot(float64(x)/float64(width)-middleX, (float64(y)/float64(height)-middleY)/d.flat) < radius {
				pixel = d.colour
			}
			grain := uint8(c.IntN(30))
			picture.SetRGBA(x, y, color.RGBA{pixel.R + grain, pixel.G + grain, pixel.B + grain, 255})
		}
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // a buffer takes anything
	return file.Bytes()
}
