import { byId, inputById, onSingleClick, onSubmit, setText } from '../common/dom.js';
import { recall, remember } from './storage.js';
import { Tabs } from './tabs.js';

/** @import { RoomList } from './room-list.js' */
/** @import { Identity, Session, Wish } from './session.js' */

const MAX_PLAYERS = 64;
/** ROOM-2 */
const GENERATED_CODE = /^[A-HJ-NP-Z2-9]{6}$/;

/** What is typed as a world's name or a code, as the server writes it. */
const typedCode = () => inputById('code').value.trim().replace(/\s+/g, '-').toUpperCase();

/** @param {string} typed */
const asChosenCode = (typed) => typed.replace(/^#?/, '#');

/** The form from which a player picks a room. `?room=CODE` fills in the code, so the address is an invitation. */
export class Lobby {
  #session;
  #rooms;
  #tabs = new Tabs();
  #name = '';

  /** @param {Session} session @param {RoomList} rooms */
  constructor(session, rooms) {
    this.#session = session;
    this.#rooms = rooms;
    inputById('name').value = recall('name', '');
    inputById('code').value = new URLSearchParams(location.search).get('room') ?? '';
    this.#markDefaultButton();

    onSubmit('identity', () => (typedCode() ? this.#join() : this.#enter({ codes: [] })));
    onSubmit('by-code', () => this.#join());
    onSingleClick(byId('create'), () => this.#create());
    onSingleClick(byId('any-world'), () => this.#enter({ codes: [] }));
    byId('code').addEventListener('input', () => this.#markDefaultButton());
    byId('auth').addEventListener('change', () => rooms.start(this.#identity()));

    rooms.onJoin = (code) => this.#enter({ codes: [code] });
    rooms.onNeedsPassword = () => (byId('auth-field').hidden = false);
    rooms.onConnected = (features) => {
      // A box that is ticked stays so: Create is then refused, and makes no unsaved world.
      const cannotSave = !features.includes('persistence');
      inputById('persistent').disabled = cannotSave && !inputById('persistent').checked;
      setText(byId('persistent-label'), cannotSave ? 'is saved (this server saves nothing)' : 'is saved by the server');
    };
  }

  /** @param {string} status */
  show(status) {
    this.#showStatus(status, 'muted');
    this.#tabs.left();
    this.#rooms.start(this.#identity());
  }

  /** @param {string} status */
  showWaiting(status) {
    this.#showStatus(status, 'waiting');
  }

  /** @param {string} text @param {string} [code] */
  showProblem(text, code) {
    const needsPassword = code === 'unauthorized';
    if (needsPassword) byId('auth-field').hidden = false;
    this.show('');
    this.#showStatus(needsPassword && !this.#identity().auth ? 'This server asks for a password.' : text, 'problem');
  }

  /** @param {string} roomCode */
  hide(roomCode) {
    byId('lobby').hidden = true;
    this.#rooms.stop();
    this.#tabs.entered(this.#name, roomCode);
    const invitation = new URL(location.href);
    invitation.searchParams.set('room', roomCode);
    history.replaceState(null, '', invitation);
  }

  /** @param {string} text @param {string} className */
  #showStatus(text, className) {
    byId('lobby').hidden = false;
    byId('lobby-status').className = className;
    setText(byId('lobby-status'), text.trim());
  }

  /** Marks what Enter does. */
  #markDefaultButton() {
    byId('join').classList.toggle('primary', typedCode() !== '');
    byId('any-world').classList.toggle('primary', typedCode() === '');
  }

  /** @returns {Identity} */
  #identity() {
    const wire = /** @type {Identity['wire']} */ (inputById('wire').value);
    return { name: inputById('name').value.trim(), wire, auth: inputById('auth').value || null };
  }

  /** A name of six letters, such as `castle`, looks like a generated code, so both are tried. */
  #join() {
    const typed = typedCode();
    if (!typed) return this.#showStatus("Type the world's name or code.", 'problem');
    this.#enter({ codes: [...(GENERATED_CODE.test(typed) ? [typed] : []), asChosenCode(typed)] });
  }

  #create() {
    const code = typedCode() ? asChosenCode(typedCode()) : null;
    const create = {
      code,
      name: `${this.#identity().name || 'player'}'s world`,
      maxPlayers: MAX_PLAYERS,
      listed: inputById('listed').checked,
      world: { mobs: inputById('mobs').checked, persistent: inputById('persistent').checked },
    };
    this.#enter({ codes: code ? [code] : [], create });
  }

  /** @param {Wish} wish */
  #enter(wish) {
    const identity = this.#identity();
    this.#name = remember('name', identity.name);
    const keyName = `key.${identity.name}`;
    const key = remember(keyName, recall(keyName, crypto.getRandomValues(new Uint32Array(4)).join('-')));
    // The same key would throw the other tab out (BLOCK-4), so this one plays without.
    const isInOtherTab = wish.codes.some((code) => this.#tabs.has(identity.name, code));
    this.#rooms.stop();
    this.#session.enter({ ...identity, key: isInOtherTab ? null : key }, wish);
  }
}
