package ledger

import (
	"bytes"

	"github.com/klauspost/compress/zstd"
)

const (
	// minCompressedBytes spares short content the cost of setting up an encoder.
	minCompressedBytes = 512
	// baseDictionary is the id under which a frame names the piece that it is a difference from.
	baseDictionary = 1
)

// compressor makes zstd frames. Its encoders take some megabytes each, so they are made at first use.
type compressor struct {
	// An encoder starts afresh when it gains or loses a dictionary, so there is one for each case.
	alone      *zstd.Encoder
	difference *zstd.Encoder
}

// compress returns a piece as it is stored. What it shares with base, which may be empty, costs next to nothing.
func (c *compressor) compress(piece, base []byte) (data []byte, compressed bool, err error) {
	if len(piece) < minCompressedBytes {
		return piece, false, nil
	}
	encoder := &c.alone
	var options []zstd.EOption
	if len(base) > 0 {
		encoder = &c.difference
		options = append(options, zstd.WithEncoderDictRaw(baseDictionary, base))
	}
	var frame bytes.Buffer
	if *encoder == nil {
		*encoder, err = zstd.NewWriter(&frame, append(options,
			zstd.WithEncoderConcurrency(1),
			zstd.WithLowerEncoderMem(true),
			zstd.WithWindowSize(2*pieceBytes),
			zstd.WithEncoderCRC(false), // the version's SHA-256 is checked instead
		)...)
	} else {
		err = (*encoder).ResetWithOptions(&frame, options...)
	}
	if err == nil {
		_, err = (*encoder).Write(piece)
	}
	if err == nil {
		err = (*encoder).Close()
	}
	if frame.Len() >= len(piece) {
		return piece, false, err
	}
	return frame.Bytes(), true, err
}

// decompressor reads what compressor made. Its zero value is ready for use.
type decompressor struct{ decoder *zstd.Decoder }

func (d *decompressor) decompress(data, base []byte) (piece []byte, err error) {
	if d.decoder == nil {
		d.decoder, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(2*pieceBytes))
		if err != nil {
			return nil, err
		}
	}
	if err := d.decoder.ResetWithOptions(nil, zstd.WithDecoderDictRaw(baseDictionary, base)); err != nil {
		return nil, err
	}
	return d.decoder.DecodeAll(data, nil)
}
