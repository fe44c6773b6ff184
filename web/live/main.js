import { confirmAction } from '../common/confirm.js';
import { byId, element, inputById, onSingleClick, setText } from '../common/dom.js';
import { duration } from '../common/duration.js';
import { count } from '../common/format.js';
import { showState } from '../common/state.js';
import { endHold, fetchRun } from './api.js';
import { Charts } from './charts.js';

/** @import { Failure, Gate, Run } from './api.js' */

const POLL_MS = 1000;

const charts = new Charts();
/** @type {Run | null} */
let shown = null;
let refusal = '';

/** Leaves an unchanged list alone, so that a selection in it survives. @param {string} id @param {HTMLElement[]} rows */
function showRows(id, rows) {
  const { children } = byId(id);
  if (rows.length !== children.length) byId(id).replaceChildren(...rows);
  else rows.forEach((row, i) => row.isEqualNode(children[i]) || children[i].replaceWith(row));
}

/** Lets a narrow page break a gate after its group, before a dot in its name, and before its limit. @param {string} gate */
const breakable = (gate) =>
  gate.split(/(?<=:)|(?=\.[a-z])|(?<![<>=])(?=[<>=])/).flatMap((part) => [part, element('wbr', '')]);

/** @param {Gate} gate */
const gateRow = ({ gate, state, measured, remark }) =>
  element(
    'li',
    '',
    element('span', `tag ${state}`, state),
    element('code', '', ...breakable(gate)),
    element(state === 'waiting' ? 'span' : 'b', state === 'waiting' ? 'muted' : '', measured),
    element('p', '', remark),
  );

/** @param {Failure} failure */
const failureRow = ({ atMs, name, who, text }) =>
  element(
    'li',
    '',
    element('span', 'muted', duration(atMs)),
    element('b', 'problem', name),
    element('bdi', 'muted', who),
    element('p', '', text),
  );

/** @param {Run} run */
function show(run) {
  const { scenario, game, plannedPlayers = 0, plannedMs = 0, elapsedMs = 0, verdict } = run;
  if (verdict)
    showState(verdict.toUpperCase(), verdict === 'pass' ? 'live' : verdict === 'fail' ? 'problem' : '', false);
  else if (run.isEnding) showState('Ending', '');
  else showState(run.phase[0].toUpperCase() + run.phase.slice(1), run.phase === 'hold' ? 'live' : '');
  if (scenario) {
    const time = `${duration(Math.min(elapsedMs, plannedMs))} of ${duration(plannedMs)}`;
    setText(byId('about'), `${time} · ${scenario} · ${game} · ${count(plannedPlayers)} players planned`);
  }
  inputById('end').disabled = !run.canEnd;
  const notices = [refusal, run.endedEarly ?? '', ...(run.faults ?? []), ...(run.reasons ?? [])];
  showRows(
    'notices',
    notices.filter(Boolean).map((text) => element('li', '', text)),
  );
  showRows('gates', (run.gates ?? []).map(gateRow));
  showRows('failures', (run.failures ?? []).map(failureRow));
  charts.add(run.seconds);
}

async function poll() {
  const run = await fetchRun(charts.nextSecond).catch(() => null);
  if (run && shown && run.id !== shown.id) return location.reload();
  if (run) {
    shown = run;
    show(run);
  } else if (!shown?.verdict) {
    showState('No answer', 'problem');
    setText(byId('about'), 'The run has ended, or its process is stuck. Trying again.');
    inputById('end').disabled = true;
  }
  // After a verdict too, since the next run may take the same port.
  setTimeout(poll, POLL_MS);
}

onSingleClick(byId('end'), () =>
  confirmAction(
    { verb: 'End the hold', text: ['The run is judged on what has been measured so far, and its result says so.'] },
    () =>
      endHold().then(
        () => (refusal = ''),
        (error) => (refusal = `The hold was not ended. ${error.message}`),
      ),
  ),
);

poll();
