import { Game } from './game.js';
import { Lobby } from './lobby.js';
import { RoomList } from './room-list.js';
import { Session } from './session.js';
import { ViewSettings } from './view-settings.js';

/** The server that sent this page says where its game port is; `?url=` names any other. */
async function serverUrl() {
  const given = new URLSearchParams(location.search).get('url');
  if (given) return given;
  const { port, tls, samePort } = await fetch('server.json')
    .then((response) => response.json())
    .catch(() => ({ port: 7777, tls: false }));
  // A mapped port or a proxy leads to the game as it led to this page.
  if (samePort) return new URL('..', location.href).href.replace(/^http/, 'ws');
  // Behind a proxy that ends TLS, the page's own origin is the only one that the browser may reach.
  if (location.protocol === 'https:' && !tls) return `wss://${location.host}`;
  return `${tls ? 'wss' : 'ws'}://${location.hostname}:${port}`;
}

const url = await serverUrl();
const settings = new ViewSettings();
const game = new Game(settings);
const session = new Session(url, () => settings.addedJitterMs, {
  connecting: (client) => game.listenTo(client),
  entered(client, room) {
    lobby.hide(room.code);
    game.start(client, room);
  },
  waiting: (text) => lobby.showWaiting(`${text}\n${game.stop()}`),
  failed: (text, code) => lobby.showProblem(`${text}\n${game.stop()}`, code),
});
const lobby = new Lobby(session, new RoomList(url));
game.onLeave(() => {
  session.close();
  lobby.show(game.stop());
});
lobby.show('');
