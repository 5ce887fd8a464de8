#!/usr/bin/env bash
# Saves one small picture with real tools. On Debian: apt install imagemagick libjpeg-turbo-progs webp libavif-bin gifsicle
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# The same ramps as `ramp` in index.ts.
convert -size 24x16 xc:black -channel R -fx '(40+7*i)/255' -channel G -fx '(60+8*j)/255' \
  -channel B -fx '(200-3*i-4*j)/255' +channel -depth 8 -strip "PNG24:$work/opaque.png"
convert "$work/opaque.png" -alpha set -channel A -fx 'i<8?0:i<16?102/255:1' +channel -strip "PNG32:$work/alpha.png"
convert "$work/opaque.png" "$work/opaque.ppm"
convert "$work/opaque.png" -negate -strip "$work/second.png"

jpeg() { cjpeg -quality 95 -optimize "${@:2}" "$work/opaque.ppm" >"$1.jpg"; }
jpeg 420 -sample 2x2
jpeg 440 -sample 1x2
jpeg progressive -progressive -restart 1
jpeg rgb -rgb
jpeg grey -grayscale
cjpeg -quality 95 "$work/opaque.ppm" >standard-tables.jpg
convert "$work/opaque.png" -colorspace CMYK -quality 95 ycck.jpg

cwebp -quiet -q 95 "$work/opaque.png" -o lossy.webp
cwebp -quiet -q 95 -exact "$work/alpha.png" -o alpha.webp
cwebp -quiet -lossless -exact "$work/alpha.png" -o lossless.webp
cwebp -quiet "$work/second.png" -o "$work/second.webp"
webpmux -frame alpha.webp +100+2+4 -frame "$work/second.webp" +100+4+4 -o animated.webp

avif() { avifenc --min 0 --max 4 "${@:2}" "$1.avif" >/dev/null; }
avif lossy -y 420 "$work/opaque.png"
avif 10-bit -d 10 "$work/opaque.png"
avif alpha "$work/alpha.png"
avif animated "$work/opaque.png" "$work/second.png"
avif turned --irot 1 "$work/opaque.png"
avif mirrored --irot 1 --imir 1 "$work/opaque.png"
avif padded --crop 0,0,20,12 "$work/opaque.png"
avif linear --cicp 1/8/6 "$work/opaque.png"

convert "$work/opaque.png" +dither plain.gif
convert "$work/alpha.png" +dither "$work/alpha.gif"
gifsicle --interlace plain.gif >interlaced.gif
gifsicle --no-warnings --logical-screen 28x20 --position 2,4 "$work/alpha.gif" --position 0,0 plain.gif >animated.gif

convert "$work/alpha.png" -interlace PNG -strip PNG64:16-bit.png
convert "$work/opaque.png" +dither -colors 256 -strip PNG8:palette.png
