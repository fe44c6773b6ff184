package dev.tickwire.cli.process;

import dev.tickwire.bots.LoadPlan;
import dev.tickwire.bots.run.Dialects;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.Durations;
import dev.tickwire.common.Machine;
import dev.tickwire.common.NoVerdictException;
import dev.tickwire.conformance.launch.ServerProcess;
import dev.tickwire.protocol.Endpoint;
import dev.tickwire.reports.capacity.Cause;
import dev.tickwire.reports.result.RunInfo;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The user's own server, started by the command after {@code --}, on half of the cores where they can be split. */
final class CommandServer implements MeasuredServer {
    private static final Duration READY_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int CONNECT_MS = 1000;

    private final Endpoint given;
    private final boolean choosesPort;
    private final BooleanSupplier interrupted;
    private final Optional<Cores> cores;
    private final ServerProcess process;

    CommandServer(List<String> command, LoadPlan plan, BooleanSupplier interrupted) {
        this.interrupted = interrupted;
        choosesPort = command.stream().anyMatch(word -> word.contains(ServerProcess.PORT));
        given = address(command, plan, choosesPort);
        if (!choosesPort && listens(given)) {
            throw new BadInputException("something listens at " + given
                    + " already, and would be measured in place of the command. Stop it, or name it with --pid.");
        }
        cores = Cores.halve();
        ServerProcess started = null;
        try {
            started = new ServerProcess(
                    RunInfo.childCommandLine(command),
                    cores.map(split -> split.onServers(command)).orElse(command),
                    Map.of());
            process = started;
            awaitReady();
        } catch (RuntimeException e) {
            Optional.ofNullable(started).ifPresent(ServerProcess::close);
            cores.ifPresent(Cores::close);
            throw e;
        }
    }

    @Override
    public Whereabouts whereabouts() {
        return Cores.whereabouts(process.name(), cores);
    }

    @Override
    public LoadPlan aim(LoadPlan plan) {
        long pid = process.child().tree().root().pid();
        return plan.toBuilder()
                .urls(List.of(url()))
                .serverProcess(Machine.allowedCores(pid).isEmpty() ? null : pid)
                .build();
    }

    @Override
    public Optional<Cause> revive() {
        Optional<Cause> death = Optional.ofNullable(process.child().exitStatus())
                .map(status -> ExitDiagnosis.of(status, process.child().log(), process.log()));
        if (death.isPresent()) {
            process.crashAndRestart();
            awaitReady();
        }
        return death;
    }

    @Override
    public void close() {
        process.close();
        cores.ifPresent(Cores::close);
    }

    private static Endpoint address(List<String> command, LoadPlan plan, boolean choosesPort) {
        if (command.isEmpty()) {
            throw new BadInputException("nothing follows --. Put the command that starts the server there.");
        }
        if (plan.urls().isEmpty() && !choosesPort) {
            throw new BadInputException(
                    "the server's port is unknown. Put {port} in its command where the port goes, or give its --url.");
        }
        if (plan.urls().isEmpty() && !Dialects.nameIn(plan).equals("tickwire")) {
            throw new BadInputException("the server's transport is unknown. Give it as in --url ws://127.0.0.1.");
        }
        Endpoint url = plan.urls().stream().findFirst().orElseGet(() -> Endpoint.parse("tcp://127.0.0.1"));
        if (plan.urls().size() > 1 || !MeasuredServer.isOnThisMachine(url)) {
            throw new BadInputException(
                    "the command starts one server, on this machine. Give one --url, such as ws://127.0.0.1.");
        }
        return url;
    }

    private Endpoint url() {
        return choosesPort ? given.at(given.host(), process.endpoint().port()) : given;
    }

    private void awaitReady() {
        long deadline = System.nanoTime() + READY_TIMEOUT.toNanos();
        while (!listens(url())) {
            String ending = process.ending();
            if (ending != null) {
                throw new NoVerdictException("the server " + ending + " before it listened, after "
                        + ExitDiagnosis.lastLine(process.log())
                        + ". Check the command after --, which must stay in the foreground.");
            }
            if (interrupted.getAsBoolean()) {
                throw new NoVerdictException("interrupted while the server was starting.");
            }
            if (System.nanoTime() - deadline > 0) {
                throw new NoVerdictException("the server does not listen at " + url() + " after "
                        + Durations.format(READY_TIMEOUT) + ". Check --url, and where the command has {port}.");
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    private static boolean listens(Endpoint url) {
        return MeasuredServer.addressesOf(url).stream()
                .map(address -> new InetSocketAddress(address, url.port()))
                .anyMatch(url.udp() ? CommandServer::isUdpPortBound : CommandServer::acceptsTcp);
    }

    private static boolean acceptsTcp(InetSocketAddress address) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(address, CONNECT_MS);
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }

    /** Linux lists the bound ports. Elsewhere only sending shows it: a port that nobody has refuses the datagram. */
    private static boolean isUdpPortBound(InetSocketAddress address) {
        List<String> sockets = Stream.of("udp", "udp6")
                .flatMap(table -> Machine.lines(Path.of("/proc/net", table)).stream())
                .toList();
        if (!sockets.isEmpty()) {
            String bound = " *\\d+: \\w+:%04X .*".formatted(address.getPort());
            return sockets.stream().anyMatch(line -> line.matches(bound));
        }
        try (DatagramSocket socket = new DatagramSocket()) {
            socket.connect(address);
            socket.setSoTimeout((int) POLL.toMillis());
            DatagramPacket empty = new DatagramPacket(new byte[0], 0);
            socket.send(empty);
            socket.receive(empty);
            return true;
        } catch (IOException refusedOrSilent) {
            return refusedOrSilent instanceof SocketTimeoutException;
        }
    }
}
