// Package images supplies the examples with grey images of ten classes: read from IDX files,
// downloaded, or drawn from fonts.
package images

// Classes is the number of classes that a Set can hold.
const Classes = 10

// A Set is training images followed by test images, all of one size.
type Set struct {
	Height, Width int
	Pixels        []byte // image after image, row after row
	Labels        []byte // the class of each image
	Training      int    // how many of the images are for training
}

// Image returns the pixels of one image, which the caller may change.
func (s *Set) Image(index int) []byte {
	size := s.Height * s.Width
	return s.Pixels[index*size : (index+1)*size]
}
