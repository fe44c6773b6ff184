import { byId, element, inputById, onSingleClick, setText } from '../common/dom.js';
import { duration } from '../common/duration.js';
import { LiveList } from '../common/live-list.js';
import { playerName } from '../common/player-name.js';
import { ban, counted, deleteRoom, kick, run } from './actions.js';
import { fetchList } from './api.js';
import { count } from '../common/format.js';

/** @import { Row } from '../common/live-list.js' */
/** @import { BanRow, PlayerRow, RoomRow } from './api.js' */

/**
 * One of the server's lists, with its search box.
 * @template Item
 */
class Table {
  #name;
  #filters;
  #rows;
  #latestRequest = 0;

  /**
   * @param {Parameters<typeof fetchList>[0]} name @param {() => Record<string, string>} filters
   * @param {(item: Item) => string} keyOf @param {(item: Item) => Row<Item>} build
   */
  constructor(name, filters, keyOf, build) {
    this.#name = name;
    this.#filters = filters;
    this.#rows = new LiveList(byId(name), keyOf, build);
    byId(`${name}-search`).addEventListener('input', () => this.searchAgain());
  }

  searchAgain() {
    this.#rows.clear();
    this.#note('searching');
    this.refresh();
  }

  async refresh() {
    const request = ++this.#latestRequest;
    const q = inputById(`${this.#name}-search`).value;
    const answer = await fetchList(this.#name, { q, ...this.#filters() }).catch((/** @type {Error} */ error) => error);
    if (request !== this.#latestRequest) return;
    if (answer instanceof Error) {
      this.#rows.show([]);
      return this.#note(`unknown. ${answer.message}`, true);
    }
    const { items, total } = answer;
    this.#rows.show(items);
    if (total > items.length) this.#note(`the first ${items.length} of ${count(total)}; search to see others`);
    else this.#note(`${total === 0 ? 'none' : count(total)}${q.trim() ? ' found' : ''}`);
  }

  /** @param {string} text */
  #note(text, isProblem = false) {
    const note = byId(`${this.#name}-note`);
    setText(note, text);
    note.classList.toggle('problem', isProblem);
  }
}

/** @param {string} className @param {(Node | string)[]} children */
const cell = (className, ...children) => element('td', className, ...children);

/** @param {string} label @param {string} target @param {() => unknown} action */
function button(label, target, action) {
  const node = element('button', 'small', label);
  node.ariaLabel = `${label} ${target}`;
  onSingleClick(node, action);
  return node;
}

/**
 * @param {() => RoomRow | null} chosen @param {(room: RoomRow) => void} choose
 * @returns {Table<RoomRow>}
 */
export function roomTable(chosen, choose) {
  /** @param {RoomRow} room */
  function build(room) {
    const { code, name, world, persistent, listed, madeBy } = room;
    const [kind, fill, places] = [cell('muted'), element('progress', ''), element('span', '')];
    const node = element(
      'tr',
      '',
      cell('', element('button', 'link', element('bdi', '', name)), ' ', element('code', 'muted', code)),
      kind,
      cell('', fill, places),
      cell('actions', ...(persistent ? [button('Delete', code, () => deleteRoom(room))] : [])),
    );
    onSingleClick(node, () => choose(room));
    const update = (/** @type {RoomRow} */ latest) => {
      room = latest;
      const saved = ['saved', counted(room.edits, 'edit'), ...(madeBy ? [`by ${madeBy}`] : [])];
      setText(kind, [...(persistent ? saved : [world ? 'world' : 'relay']), ...(listed ? ['listed'] : [])].join(', '));
      Object.assign(fill, { max: room.maxPlayers, value: room.players });
      setText(places, `${room.players} / ${room.maxPlayers}`);
      node.classList.toggle('chosen', room.instance === chosen()?.instance);
    };
    return { node, update };
  }
  return new Table(
    'rooms',
    () => ({ saved: String(inputById('saved-only').checked) }),
    ({ instance }) => instance,
    build,
  );
}

/** @param {() => RoomRow | null} chosen @returns {Table<PlayerRow>} */
export function playerTable(chosen) {
  /** @param {PlayerRow} player */
  function build(player) {
    const { id, name, room, address, wire } = player;
    const node = element(
      'tr',
      '',
      cell('muted', String(id)),
      cell('', playerName(id, name)),
      cell('', element('code', '', room)),
      cell('muted', address),
      cell('muted', wire),
      cell(
        'actions',
        button('Kick', name, () => kick(player)),
        button('Ban', name, () => ban(player)),
      ),
    );
    return { node, update: (/** @type {PlayerRow} */ latest) => (player = latest) };
  }
  /** @returns {Record<string, string>} */
  function filters() {
    const room = chosen();
    return room ? { room: room.code, instance: room.instance } : {};
  }
  return new Table('players', filters, ({ instance, id }) => `${instance} ${id}`, build);
}

/** @returns {Table<BanRow>} */
export function banTable() {
  /** @param {BanRow} ban */
  function build({ address, byOperator }) {
    const ends = cell('muted');
    const unban = button('Unban', address, () => run('unban', { address }));
    return {
      node: element('tr', '', cell('', address, byOperator ? '' : ' (guessed codes)'), ends, cell('actions', unban)),
      update: (/** @type {BanRow} */ { remainingMs }) => setText(ends, duration(remainingMs)),
    };
  }
  return new Table(
    'bans',
    () => ({}),
    ({ address, byOperator }) => `${address} ${byOperator}`,
    build,
  );
}
