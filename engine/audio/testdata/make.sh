#!/bin/sh
# Writes the test sounds, with SoX and FFmpeg. Each tone is 1,200 samples at 44,100 a second.
# One channel is 440 Hz at half volume; a second is 660 Hz at a quarter.
set -eu
cd "$(dirname "$0")"
tone='0.5*sin(2*PI*440*t)'
other='0.25*sin(2*PI*660*t)'

# write CHANNELS OPTION... FILE
write() {
	channels=$1
	shift
	ffmpeg -v error -y -f lavfi -i "aevalsrc=$channels:s=44100,atrim=end_sample=1200" -bitexact "$@"
}

for codec in pcm_u8 pcm_s16le pcm_s24le pcm_s32le pcm_s64le pcm_f32le pcm_f64le pcm_alaw pcm_mulaw; do
	write "$tone" -c:a $codec mono-$codec.wav
done
for codec in pcm_s16le adpcm_ima_wav adpcm_ms; do
	write "$tone|$other" -c:a $codec stereo-$codec.wav
done
write "$tone" -rf64 always mono-rf64.wav
write "$tone" -f wav - | cat >mono-piped.wav
write "$tone" -rf64 always -f wav - | cat >mono-piped-rf64.wav
write "$tone" -ar 22050 mono-22050.wav
write "$tone" -c:a libvorbis -q:a 8 mono.ogg
write "0|0|$tone|0|0|0:c=5.1" centre-of-six.wav
write "0|0|$tone|0|0|0:c=5.1" -c:a libvorbis -q:a 8 centre-of-six.ogg
write "$tone|$tone|$tone|$tone:c=quad" -c:a pcm_u8 all-of-four.wav
write "$tone" -c:a libopus refused.opus

sox -D mono-pcm_s16le.wav -B mono-big-endian.wav
sox -D mono-pcm_s16le.wav -e floating-point -b 32 mono-plain-float.wav
sox -D mono-pcm_s16le.wav -e ima-adpcm mono-adpcm_ima.wav
sox -D mono-pcm_s16le.wav -e ms-adpcm mono-adpcm_ms.wav

# Bursts of noise make the encoder switch between long and short blocks. The WAV is what libvorbis makes of them.
sox -R -n -r 44100 -c 2 -C 3 bursts.ogg synth 0.15 whitenoise square 300 synth 0.15 square amod 12 vol 0.4
sox -D bursts.ogg -b 16 bursts.wav
