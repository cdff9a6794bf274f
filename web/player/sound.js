// Music, which loops until other music is named, and sounds, which play once.

import { assetAddress } from "./edition.js";

const music = new Audio();
music.loop = true;
/** @type {string | undefined} */
let playing;

// A browser refuses to play until the player has touched the page.
const start = (/** @type {HTMLAudioElement} */ audio) => audio.play().catch(() => {});
for (const event of ["click", "keydown"]) addEventListener(event, () => playing && music.paused && start(music));

/** @param {unknown} name one that no file has is silence */
export function playMusic(name) {
  const address = assetAddress("audio", name);
  if (address === playing) return;
  playing = address;
  if (!address) return music.pause();
  music.src = address;
  start(music);
}

/** @param {unknown} name */
export function playSound(name) {
  const address = assetAddress("audio", name);
  if (!address) return;
  const sound = new Audio(address);
  sound.volume = music.volume;
  sound.muted = music.muted;
  start(sound);
}

/** @param {number} volume from 0 to 1 */
export function setVolume(volume) {
  music.volume = volume;
  // An iPhone lets a page mute, but not set the volume.
  music.muted = volume === 0;
}
