package dev.tickwire.cli.inspect;

import static java.util.Objects.requireNonNull;

import dev.tickwire.bots.Network;
import dev.tickwire.bots.inspect.Proxy;
import dev.tickwire.cli.common.Conclusion;
import dev.tickwire.cli.common.ConnectOptions;
import dev.tickwire.cli.common.Interruption;
import dev.tickwire.cli.common.OutOption;
import dev.tickwire.cli.common.Ports;
import dev.tickwire.cli.load.BotOptions;
import dev.tickwire.cli.process.MeasuredServer;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.NoVerdictException;
import dev.tickwire.conformance.inspect.Inspector;
import dev.tickwire.conformance.inspect.Printer;
import dev.tickwire.protocol.Endpoint;
import dev.tickwire.protocol.Wire;
import dev.tickwire.reports.conformance.ConformanceResult;
import dev.tickwire.reports.result.RunInfo;
import dev.tickwire.server.ServerStartException;
import dev.tickwire.server.TickwireServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code tickwire inspect}. */
@Command(
        name = "inspect",
        description = {
            "Act as a proxy between a real client and a server: print their traffic and flag broken rules.",
            "Point the game at this port. Ctrl-C ends the session and writes the report.",
            "For a game with its own protocol, give --url, and --dialect or --record."
        })
public final class InspectCommand implements Callable<Integer> {
    @Option(names = "--port", paramLabel = "N", required = true, description = "Listen here; 0 takes any free port.")
    private int port;

    @Option(names = "--bind", paramLabel = "ADDRESS", description = "Listen on this address (default: 127.0.0.1).")
    private String bind = "127.0.0.1";

    @Option(names = "--url", paramLabel = "URL", description = "The server (default: an embedded reference server).")
    private @Nullable Endpoint url;

    @Option(
            names = "--dialect",
            paramLabel = "FILE",
            description = "Decode and check the game that this YAML file describes.")
    private @Nullable Path dialect;

    @Option(
            names = "--record",
            paramLabel = "FILE.har",
            description =
                    "Record the session, secrets included, for `tickwire draft`. Without --dialect, nothing is checked.")
    private @Nullable Path record;

    @Option(
            names = "--network",
            paramLabel = "PRESET",
            description =
                    "wifi, mobile or poor: a simulated network before the server. Without --dialect, nothing is checked.")
    private @Nullable String network;

    @Option(names = "--duration", paramLabel = "TIME", description = "End by itself after this long.")
    private @Nullable Duration duration;

    @Option(
            names = "--hide",
            paramLabel = "MESSAGE",
            arity = "1..*",
            split = ",",
            description =
                    "Check these, such as input and snapshot (with --dialect: input and state), without printing them.")
    private List<String> hidden = new ArrayList<>();

    @Option(names = "--quiet", description = "Print only connections and broken rules.")
    private boolean quiet;

    @Mixin
    private ConnectOptions connect;

    @Mixin
    private OutOption out;

    @Spec
    private CommandSpec command;

    @Override
    public Integer call() throws InterruptedException {
        InetSocketAddress address = address();
        return dialect == null && record == null && network == null
                ? inspectTickwire(address)
                : inspectAnyGame(address);
    }

    private int inspectAnyGame(InetSocketAddress address) throws InterruptedException {
        if (url == null) {
            throw new BadInputException("--dialect, --record and --network need --url, the game's server.");
        } else if (connect.authEnv() != null) {
            throw new BadInputException("the client logs in by itself here. Remove --auth-env.");
        }
        var settings = new Proxy.Settings(
                address,
                url,
                connect.ca(),
                network == null ? Network.DIRECT : BotOptions.preset(network),
                dialect,
                hidden,
                record != null);
        Printer printer = new Printer(this::print, key -> !quiet && !hidden.contains(key));
        try (printer;
                var interruption = Interruption.watch();
                var recording = record == null ? null : new RecordingFile(record);
                var inspector = new Proxy(settings, printer)) {
            Path folder = dialect == null ? null : out.create("inspect");
            RunInfo run = Conclusion.runInfo(command, 0);
            print("Listening on " + new Endpoint(bind, inspector.port(), false, url.webSocket(), "/", url.udp(), null)
                    + "; forwarding to " + url + (dialect == null ? ", and checking nothing" : "")
                    + ". Ctrl-C ends the session.");
            await(interruption);
            List<String> invalid = inspector.finish();
            printer.close();
            if (recording != null && inspector.sawMessages()) {
                print(recording.write(inspector::writeRecording));
            }
            if (folder == null && !invalid.isEmpty()) {
                throw new NoVerdictException(invalid.get(0) + ".");
            }
            return folder == null ? 0 : Conclusion.of(inspector.result(run), folder, command);
        }
    }

    private void await(Interruption interruption) throws InterruptedException {
        interruption.await(duration == null ? ChronoUnit.CENTURIES.getDuration() : duration);
    }

    private int inspectTickwire(InetSocketAddress address) throws InterruptedException {
        checkHidden();
        Path ca = connect.ca();
        String auth = connect.auth();
        Path folder = out.create("inspect");
        RunInfo run = Conclusion.runInfo(command, 0);
        try (var interruption = Interruption.watch();
                TickwireServer embedded = url == null ? embed() : null) {
            Endpoint server = embedded == null ? requireNonNull(url) : Endpoint.parse(embedded.url(Wire.TCP));
            try (var inspector = new Inspector(
                    address,
                    new Inspector.Upstream(server, ca, auth),
                    this::print,
                    type -> !quiet && !hidden.contains(type))) {
                String here = new Endpoint(bind, inspector.port(), false, false, "/").authority();
                print("Listening on tcp://" + here + " and ws://" + here + "; forwarding to "
                        + (embedded == null ? server : "an embedded server") + ". Ctrl-C writes the report.");
                await(interruption);
                return Conclusion.of(inspector.finish(run), folder, command);
            }
        } catch (NoVerdictException e) {
            ConformanceResult.notStarted(run, "inspect", Objects.toString(url, ""), String.valueOf(e.getMessage()))
                    .writeTo(folder);
            throw e;
        }
    }

    private InetSocketAddress address() {
        Ports.checkOwn("--port", port);
        var address = new InetSocketAddress(bind, port);
        if (address.isUnresolved()) {
            throw new BadInputException("--bind " + bind + " is no address. Give one such as 127.0.0.1 or 0.0.0.0.");
        }
        if (url != null && url.port() == port && isHere(url, address.getAddress())) {
            throw new BadInputException("--url " + url + " is inspect's own port. Give --port another one.");
        }
        return address;
    }

    private static boolean isHere(Endpoint url, InetAddress bound) {
        return MeasuredServer.addressesOf(url).stream()
                .anyMatch(target -> bound.equals(target) || (bound.isAnyLocalAddress() && target.isLoopbackAddress()));
    }

    private void checkHidden() {
        for (String type : hidden) {
            if (!Inspector.isMessage(type)) {
                throw new BadInputException(
                        "--hide " + type + " names no message. Give names such as input or snapshot.");
            }
        }
    }

    /** Every game reaches it from this process, so the limits for one address would bind them all together. */
    private static TickwireServer embed() {
        try {
            return TickwireServer.builder()
                    .port(0)
                    .trust("127.0.0.1/32")
                    .log(false)
                    .start();
        } catch (ServerStartException e) {
            throw new NoVerdictException(String.valueOf(e.getMessage()), e);
        }
    }

    private void print(String line) {
        command.commandLine().getOut().println(line);
    }
}
