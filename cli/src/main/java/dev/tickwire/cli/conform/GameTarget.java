package dev.tickwire.cli.conform;

import dev.tickwire.bots.LoadPlan;
import dev.tickwire.bots.rules.CheckedServer;
import dev.tickwire.bots.rules.Finding;
import dev.tickwire.bots.rules.GameCheck;
import dev.tickwire.bots.rules.GameChecker;
import dev.tickwire.bots.rules.Transcript;
import dev.tickwire.cli.process.MeasuredServer;
import dev.tickwire.common.Secrets;
import dev.tickwire.conformance.launch.ServerProcess;
import dev.tickwire.conformance.run.Case;
import dev.tickwire.conformance.run.Target;
import dev.tickwire.conformance.run.Trace;
import dev.tickwire.protocol.Endpoint;
import dev.tickwire.protocol.Wire;
import dev.tickwire.reports.conformance.TraceLine.Direction;
import dev.tickwire.reports.result.RunInfo;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The server of a game from a file. The runner knows only Tickwire's wires, so each case runs on one, which is renamed. */
final class GameTarget implements Target<GameTarget.Play> {
    /** What a case plays through. */
    record Play(GameChecker checker, Trace trace) implements Transcript {
        Finding check(GameCheck check) throws InterruptedException {
            try {
                Finding found = checker.check(check, this);
                trace.attachLog(Secrets.ALL.hide(found.log()));
                return found;
            } catch (CancellationException interrupted) {
                throw new InterruptedException();
            }
        }

        @Override
        public void message(String who, boolean sent, String text) {
            trace.line(who, sent ? Direction.SENT : Direction.RECEIVED, text);
        }

        @Override
        public void note(String who, String text) {
            trace.note(who, text);
        }
    }

    private final String name;
    private final String transport;
    private final @Nullable ServerProcess process;
    private final GameChecker checker;

    /** With a command, the URL gives the scheme, the path, and the host if that is this machine. */
    GameTarget(LoadPlan plan, Endpoint url, List<String> command, Duration readyTimeout) {
        name = command.isEmpty() ? url.toString() : RunInfo.childCommandLine(command);
        transport = url.udp() ? "udp" : url.webSocket() ? "ws" : "tcp";
        ServerProcess started = command.isEmpty() ? null : new ServerProcess(name, command, Map.of());
        process = started;
        try {
            checker = started == null
                    ? GameChecker.start(plan, () -> url, Duration.ZERO)
                    : GameChecker.start(plan, new Child(started, url), readyTimeout);
        } catch (RuntimeException failed) {
            Optional.ofNullable(started).ifPresent(ServerProcess::close);
            throw failed;
        }
    }

    @Override
    public String nameOf(Wire wire) {
        return transport;
    }

    @Override
    public Map<String, String> ruleTexts(Set<String> cited) {
        return GameCases.RULE_TEXTS;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Set<Wire> wires() {
        return EnumSet.allOf(Wire.class);
    }

    @Override
    public List<Wire> wires(Case<Play> chosen, List<Wire> candidates) {
        return candidates.subList(0, 1);
    }

    @Override
    public Set<String> capabilities() {
        return Set.of();
    }

    @Override
    public int jobs() {
        return 1;
    }

    @Override
    public void play(Case<Play> chosen, Wire wire, Trace trace) throws Exception {
        chosen.script().play(new Play(checker, trace));
    }

    @Override
    public void close() {
        try (process) {
            checker.close();
        }
    }

    private record Child(ServerProcess process, Endpoint shape) implements CheckedServer {
        @Override
        public Endpoint url() {
            // Never another machine: these cases may crash a server.
            String host = MeasuredServer.isOnThisMachine(shape)
                    ? shape.host()
                    : process.endpoint().host();
            return shape.at(host, process.endpoint().port());
        }

        @Override
        public @Nullable String ending() {
            return process.ending();
        }

        @Override
        public String log() {
            return process.log();
        }

        @Override
        public boolean restart() {
            process.crashAndRestart();
            return true;
        }
    }
}
