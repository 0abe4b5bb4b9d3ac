package task_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"example.com/abl/sdk/items"
)

func numPy(descr string, fortran bool, shape string, values any) string {
	order := map[bool]string{true: "True", false: "False"}[fortran]
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", descr, order, shape)
	bytesOrder := map[bool]binary.ByteOrder{true: binary.BigEndian, false: binary.LittleEndian}[descr[0] == '>']
	data, _ := binary.Append(nil, bytesOrder, values)
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header + string(data)
}

// twoByTwo is an IDX file of two images.
const twoByTwo = "\x00\x00\x08\x03\x00\x00\x00\x02\x00\x00\x00\x02\x00\x00\x00\x02" + "\x01\x02\x03\x04\x05\x06\x07\x08"

func zipped(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, content)
	_ = w.Close()
	return out.String()
}

const bothItems = "a,b,target\n1,0,same\n"

func TestArrays(t *testing.T) {
	square, vector := items.Shape{Channels: 1, Height: 2, Width: 2}, items.Shape{Channels: 4, Height: 1, Width: 1}
	for name, c := range map[string]struct {
		content string
		shape   items.Shape
		values  items.Type
	}{
		"IDX":             {twoByTwo, square, items.Uint8},
		"gzipped IDX":     {zipped(twoByTwo), square, items.Uint8},
		"bytes":           {numPy("|u1", false, "2, 4", []uint8{1, 2, 3, 4, 5, 6, 7, 8}), vector, items.Float32},
		"big-endian":      {numPy(">i2", false, "2, 1, 2, 2", []int16{1, 2, 3, 4, 5, 6, 7, 8}), square, items.Float32},
		"Fortran":         {numPy("<f8", true, "2, 2, 2", []float64{1, 5, 3, 7, 2, 6, 4, 8}), square, items.Float32},
		"Fortran pixels":  {numPy("|u1", true, "2, 2, 2, 1", []uint8{1, 5, 3, 7, 2, 6, 4, 8}), square, items.Uint8},
		"half floats":     {numPy("<f2", false, "2, 4", []uint16{0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600, 0x4700, 0x4800}), vector, items.Float32},
		"stored npz":      {npz(zip.Store, files{"arr_0": numPy("|u1", false, "2, 2, 2", []uint8{1, 2, 3, 4, 5, 6, 7, 8})}), square, items.Uint8},
		"npz with labels": {npz(zip.Deflate, files{"x": numPy("|u1", true, "2, 4", []uint8{1, 5, 2, 6, 3, 7, 4, 8}), "label": numPy("|u1", false, "2,", []uint8{0, 1})}), vector, items.Float32},
		"bare CSV":        {zipped("1,2,3,4\n\n5,6,7,8e0\n"), vector, items.Float32},
		"savetxt":         {"1.0e+00 2 3 4\n5 6 7 8\n", vector, items.Float32},
		"sep line":        {"sep=;\n1;2;3;4\n5;6;7;8\n", vector, items.Float32},
		"pandas CSV":      {",0,1,2,3\n0,1,2,3,4\n1,5,6,7,8\n", vector, items.Float32},
		"titled CSV":      {"Sizes\nid;w;x;y;z\nfirst;1,0;2,000;3;4\nsecond;5;6;7;8\n", vector, items.Float32},
	} {
		t.Run(name, func(t *testing.T) {
			set := load(t, files{"items.csv": c.content, "train.csv": bothItems}).Problem.Kinds[0].Items
			same(t, set, items.Set{Path: set.Path, Count: 2, Shape: c.shape, Type: c.values})
			same(t, stored(t, set), [][]float32{{1, 2, 3, 4}, {5, 6, 7, 8}})
		})
	}
}

func TestChannelsComeFirst(t *testing.T) {
	pixels := slices.Repeat([]uint8{10, 20, 30}, 2*4*4)
	set := load(t, files{"items.csv": numPy("|u1", false, "2, 4, 4, 3", pixels), "train.csv": bothItems}, "data.size=2").Problem.Kinds[0].Items
	same(t, stored(t, set)[1], []float32{10, 10, 10, 10, 20, 20, 20, 20, 30, 30, 30, 30})
}

func TestDamagedArrays(t *testing.T) {
	whole := zipped(twoByTwo)
	for content, want := range map[string]string{
		twoByTwo[:len(twoByTwo)-4]: "task.yaml:6: ...ends too soon",
		twoByTwo + "\x09":          "task.yaml:6: ...longer than its header",
		whole[:len(whole)-8] + "\x00\x00\x00\x00\x18\x00\x00\x00": "task.yaml:6: ...checksum",
		"\x00\x00\x08\x03" + strings.Repeat("\x7f", 12):           "task.yaml:6: ...at most",
		"\x93NUMPY\x01\x00\x02\x00{}":                             "task.yaml:6: ...header is damaged",
		"\x93NUMPY\x02\x00\xff\xff\xff\xff":                       "task.yaml:6: ...header is damaged",
		numPy("|O", false, "2,", []byte{}):                        "task.yaml:6: ...pickled",
		numPy("<f8", false, "2,", []float64{1e300, 0}):            "train.csv:2: row 0 of items.csv has a value that is",
		twoArrays[:100]:                               "task.yaml:6: ...unfinished copy",
		numPy("<c8", false, "2,", []byte{}):           "task.yaml:6: ...not supported",
		strings.ReplaceAll(twoArrays, ".npy", ".png"): "task.yaml:6: ...zip archive",
		"0,1,2\n5,6,7\n8,9,9\n":                       "items.csv:1: this row could be a header",
		"?\n5\n8\n":                                   "items.csv:1: this row could be a header",
		"x,y\n1,2\n,\n3,4\n":                          "items.csv:3: this row of empty cells",
		"x,y\n1,2\n3,NaN\n":                           `items.csv:3: column y has "NaN"`,
	} {
		_, err := tryLoad(t, files{"items.csv": content, "train.csv": bothItems})
		wantMistakes(t, err, want)
	}
}

func TestTheTaskSettlesADoubtfulHeader(t *testing.T) {
	for header, want := range map[string][]float32{"true": {5, 6, 7}, "false": {0, 1, 2}} {
		loaded := load(t, files{"items.csv": "0,1,2\n5,6,7\n8,9,9\n", "train.csv": bothItems}, "data.train.items={path: items.csv, header: "+header+"}")
		same(t, stored(t, loaded.Problem.Kinds[0].Items)[0], want)
	}
}

func FuzzArray(f *testing.F) {
	f.Add(basket["items.csv"])
	f.Add("\x00\x00\x0b\x02\x00\x00\x00\x04\x00\x00\x00\x01" + "\x01\x02\x03\x04\x05\x06\x07\x08")
	f.Add(numPy("<f4", true, "4, 1, 2, 1", make([]float32, 8)))
	f.Add(npz(zip.Store, files{"x": numPy("<f2", false, "4, 1", make([]uint16, 4))}))
	f.Add(zipped(twoByTwo))
	fuzzFile(f, "items.csv")
}

func flat(picture draw.Image, shade color.Color) draw.Image {
	draw.Draw(picture, picture.Bounds(), image.NewUniform(shade), image.Point{}, draw.Src)
	return picture
}

func encoded(encode func(io.Writer, image.Image) error, picture image.Image) string {
	var out strings.Builder
	_ = encode(&out, picture)
	return out.String()
}

func greyPNG(width, height int, level uint8) string {
	return encoded(png.Encode, flat(image.NewGray(image.Rect(0, 0, width, height)), color.Gray{Y: level}))
}

// greyWebP is 4 by 2, lossless, at level 100.
const greyWebP = "\x52\x49\x46\x46\x1e\x00\x00\x00\x57\x45\x42\x50\x56\x50\x38\x4c\x11\x00\x00\x00\x2f\x03\x40\x00\x00\x07\x50\xb2\x92\x95\xac\xff\x81\x88\xe8\x7f\x00\x00"

func encodeJPEG(w io.Writer, picture image.Image) error {
	return jpeg.Encode(w, picture, &jpeg.Options{Quality: 100})
}

// loadImages loads a task with a row for each image, in order.
func loadImages(t *testing.T, images []string, overrides ...string) items.Set {
	t.Helper()
	own := files{"train.csv": "a,target\n"}
	for i, content := range images {
		name := fmt.Sprintf("%03d", i)
		own["images/"+name], own["train.csv"] = content, own["train.csv"]+name+",same\n"
	}
	return load(t, own, append(overrides, "data.train.items=images/")...).Problem.Kinds[0].Items
}

func TestFormatsAndSizesBecomeOne(t *testing.T) {
	bounds, grey := image.Rect(0, 0, 4, 2), color.Gray{Y: 100}
	set := loadImages(t, []string{
		greyPNG(4, 2, 100),
		greyPNG(40, 30, 100),
		greyWebP,
		encoded(png.Encode, flat(image.NewGray16(bounds), grey)),
		encoded(encodeJPEG, flat(image.NewRGBA(bounds), grey)),
		encoded(bmp.Encode, flat(image.NewRGBA(bounds), grey)),
		encoded(func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) }, flat(image.NewRGBA64(bounds), grey)),
		encoded(func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) }, image.NewPaletted(bounds, color.Palette{grey})),
	})
	same(t, set.Shape, items.Shape{Channels: 1, Height: 2, Width: 4})
	same(t, stored(t, set), slices.Repeat([][]float32{slices.Repeat([]float32{100}, 8)}, 8))
}

func TestLargeImagesAreCappedUnlessTheTaskGivesASize(t *testing.T) {
	large := []string{greyPNG(512, 256, 0)}
	same(t, loadImages(t, large).Shape, items.Shape{Channels: 1, Height: 64, Width: 128})
	same(t, loadImages(t, large, "data.size=[200, 300]").Shape, items.Shape{Channels: 1, Height: 200, Width: 300})
}

func TestOneColouredImageMakesAllColoured(t *testing.T) {
	red := encoded(png.Encode, flat(image.NewRGBA(image.Rect(0, 0, 2, 2)), color.RGBA{R: 200, A: 255}))
	values := stored(t, loadImages(t, append(slices.Repeat([]string{greyPNG(2, 2, 9)}, 199), red)))
	same(t, values[0], slices.Repeat([]float32{9}, 12))
	same(t, values[199], []float32{200, 200, 200, 200, 0, 0, 0, 0, 0, 0, 0, 0})
}

func TestInkShowsOnATransparentGround(t *testing.T) {
	dot := func(ink color.Color) string {
		picture := image.NewNRGBA(image.Rect(0, 0, 2, 2))
		picture.Set(0, 0, ink)
		return encoded(png.Encode, picture)
	}
	same(t, stored(t, loadImages(t, []string{dot(color.Black), dot(color.White)})), [][]float32{{0, 255, 255, 255}, {255, 0, 0, 0}})
}

// exif is a block of tags with only the orientation.
func exif(orientation byte) string {
	return "MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string([]byte{orientation}) + "\x00\x00\x00\x00\x00\x00"
}

func TestEXIFTurnsAnImageUpright(t *testing.T) {
	picture := image.NewGray(image.Rect(0, 0, 16, 8))
	draw.Draw(picture, image.Rect(0, 0, 8, 8), image.White, image.Point{}, draw.Src)
	plain := encoded(encodeJPEG, picture)
	set := loadImages(t, []string{plain[:2] + "\xff\xe1\x00\x22Exif\x00\x00" + exif(6) + plain[2:]})
	same(t, set.Shape, items.Shape{Channels: 1, Height: 16, Width: 8})
	same(t, stored(t, set)[0], slices.Concat(slices.Repeat([]float32{255}, 64), make([]float32, 64)))
}

func TestEveryOrientation(t *testing.T) {
	const afterHeader = 33
	plain := encoded(png.Encode, &image.Gray{Pix: []byte{1, 2, 3, 4, 5, 6}, Stride: 3, Rect: image.Rect(0, 0, 3, 2)})
	for i, want := range [][]float32{
		{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1}, {4, 5, 6, 1, 2, 3},
		{1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3}, {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4},
	} {
		chunk := []byte("eXIf" + exif(byte(i+1)))
		chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk))
		same(t, stored(t, loadImages(t, []string{plain[:afterHeader] + "\x00\x00\x00\x1a" + string(chunk) + plain[afterHeader:]}))[0], want)
	}
}

func TestFaxAndVideoLevels(t *testing.T) {
	const (
		faxWithBlackZero = "SUkqAA4AAAAJRgAgAgAJAAABAwABAAAAAgAAAAEBAwABAAAAAgAAAAIBAwABAAAAAQAAAAMBAwABAAAABAAAAAYBAwABAAAAAQAAABEBBAABAAAACAAAABYBAwABAAAAAgAAABcBBAABAAAABQAAABwBAwABAAAAAQAAAAAAAAA="
		blackLossyWebP   = "UklGRiQAAABXRUJQVlA4IBgAAAAwAQCdASoCAAIAAUAmJaQAA3AA/v02aAA="
	)
	decoded := func(text string) string {
		content, err := base64.StdEncoding.DecodeString(text)
		must(t, err)
		return string(content)
	}
	same(t, stored(t, loadImages(t, []string{decoded(faxWithBlackZero), decoded(blackLossyWebP)})), [][]float32{{255, 0, 0, 0}, {0, 0, 0, 0}})
}

func deepPNG(level uint16) string {
	return encoded(png.Encode, flat(image.NewGray16(image.Rect(0, 0, 2, 2)), color.Gray16{Y: level}))
}

func TestTheBitsThatDeepImagesUseFillTheRange(t *testing.T) {
	own := files{
		"images/dim.png": deepPNG(160), "images/bright.png": deepPNG(4095), "images/byte.png": greyPNG(2, 2, 9), "images/full.png": deepPNG(60000),
		"train.csv": "a,b,target\ndim.png,byte.png,same\nbright.png,,none\n",
	}
	trained := load(t, own, "data.train.items=images")
	for cell, want := range map[string]float32{"dim.png": 10, "bright.png": 255, "byte.png": 9} {
		item, err := predicted(t, trained, "images", cell)
		must(t, err)
		same(t, item[0], want)
	}
	_, err := predicted(t, trained, "images", "full.png")
	wantMistakes(t, err, "new.csv:2: ...the training items use 12")
	own["train.csv"] = "a,target\nbyte.png,same\n"
	_, err = predicted(t, load(t, own, "data.train.items=images"), "images", "bright.png")
	wantMistakes(t, err, "new.csv:2: ...nearly black")
}

func FuzzImage(f *testing.F) {
	picture := image.NewPaletted(image.Rect(0, 0, 3, 2), color.Palette{color.White, color.Transparent})
	for _, encode := range []func(io.Writer, image.Image) error{
		png.Encode, encodeJPEG, bmp.Encode,
		func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) },
		func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) },
	} {
		f.Add(encoded(encode, picture))
	}
	f.Add(greyWebP)
	f.Add(deepPNG(4095))
	fuzzFile(f, "0", "data.train.items=.")
}

func TestCellsNameFilesAsOtherMachinesDo(t *testing.T) {
	problem := load(t, files{
		"images/one.png": greyPNG(2, 2, 1), "images/one.json": "", "images/sub/two.png": greyPNG(2, 2, 2),
		"train.csv": "a,b,target\n./ONE.png,sub\\two.png,same\nC:\\data\\Images\\one.png,images/sub/two.png,same\none,sub/two,same\n",
	}, "data.train.items=images").Problem
	same(t, rows(problem.Train, problem.Kinds), slices.Repeat([]string{"a=one.png b=sub/two.png [same/0] [same] 1"}, 3))
	same(t, problem.Kinds[0].Items.Count, 2)
}

func TestUnreadableImages(t *testing.T) {
	small := greyPNG(2, 2, 0)
	huge := []byte(small)
	copy(huge[16:], "\x00\x01\x00\x00\x00\x01\x00\x00")
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	_, err := tryLoad(t, files{
		"images/one.png": small, "images/cut.png": small[:45], "images/huge.png": string(huge), "images/text.png": "text", "outside.png": small,
		"train.csv": "a,target\nonw.png,same\nsub/one.png,same\n../outside.png,same\ncut.png,same\nhuge.png,same\ntext.png,same\n",
	}, "data.train.items=images")
	wantMistakes(t, err, `train.csv:2: ...did you mean "one.png"`, "train.csv:3: ...not in images", "train.csv:4: ...not in images",
		"train.csv:5: cannot read", "train.csv:6: ...65536 by 65536", "train.csv:7: ...not a PNG")
}
