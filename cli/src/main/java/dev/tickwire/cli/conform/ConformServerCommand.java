package dev.tickwire.cli.conform;

import dev.tickwire.bots.LoadPlan;
import dev.tickwire.bots.rules.GameChecker;
import dev.tickwire.bots.run.Dialects;
import dev.tickwire.cli.common.ConnectOptions;
import dev.tickwire.cli.common.Ports;
import dev.tickwire.cli.plan.AccountsFile;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.NoVerdictException;
import dev.tickwire.conformance.launch.ImageContainer;
import dev.tickwire.conformance.launch.ServerProcess;
import dev.tickwire.conformance.launch.ServerSettings;
import dev.tickwire.conformance.launch.ServerUnderTest;
import dev.tickwire.conformance.suite.Suite;
import dev.tickwire.protocol.Endpoint;
import dev.tickwire.reports.result.RunInfo;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tickwire conform server}. */
@Command(
        name = "server",
        description = {
            "Check a server rule by rule. Tickwire acts as its clients.",
            "Name the server by --url, --image or a command. With none given, the reference server is tested.",
            "With --dialect, check the rules that any game's server should keep."
        },
        showEndOfOptionsDelimiterInUsageHelp = true)
final class ConformServerCommand implements Callable<Integer> {
    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "A server that is running. All wires are tried at its port. With --dialect and a command: the scheme and path, as in ws://127.0.0.1:{port}/play.")
    private @Nullable String url;

    @Option(names = "--dialect", paramLabel = "FILE.yaml", description = "Check a game that this file describes.")
    private @Nullable Path dialect;

    @Option(
            names = "--accounts",
            paramLabel = "FILE.csv",
            description = "With --dialect: the bots' logins, at least three.")
    private @Nullable Path accounts;

    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "A local Docker image whose server listens on port 7777.")
    private @Nullable String image;

    @Parameters(paramLabel = "COMMAND", description = "Starts a server on 127.0.0.1; {port} stands for its port.")
    private List<String> command = new ArrayList<>();

    @Option(
            names = "--disruptive",
            description = "With --url, also run the cases that get an address banned, fill the server or may crash it.")
    private boolean disruptive;

    @Option(
            names = "--lan-port",
            paramLabel = "PORT",
            description = "Also test discovery, at this UDP port of the server's host.")
    private @Nullable Integer lanPort;

    @Mixin
    private ConnectOptions connect;

    @Mixin
    private SuiteOptions suite;

    @Override
    public Integer call() {
        if (!command.isEmpty() && command.stream().noneMatch(word -> word.contains(ServerProcess.PORT))) {
            throw new BadInputException(
                    "the server's command lacks {port}. Put that where the port goes, or use --url for a server that is running.");
        }
        if (dialect != null) {
            return checkGame(dialect);
        } else if (accounts != null) {
            throw new BadInputException("--accounts is for a game from a file. Give --dialect too, or use --auth-env.");
        }
        Endpoint running = url == null ? null : parse(url);
        long named = Stream.of(url != null, image != null, !command.isEmpty())
                .filter(given -> given)
                .count();
        if (named > 1) {
            throw new BadInputException(
                    "the server is named more than once. Give only one of --url, --image and a command.");
        }
        if (lanPort != null) {
            Ports.checkRemote("--lan-port", lanPort);
        }
        var settings = new ServerSettings(
                connect.ca(),
                connect.auth(),
                lanPort == null ? 0 : lanPort,
                disruptive || url == null,
                suite.readyTimeout(),
                ServerSettings.USUAL_PATIENCE);
        Suite<?> chosen = named == 0 ? ReferenceServer.suite(settings) : Suite.server(() -> server(running), settings);
        return suite.run(chosen, targetWords());
    }

    private int checkGame(Path file) {
        if (image != null || lanPort != null) {
            throw new BadInputException(
                    "--image and --lan-port are for Tickwire's own protocol. With --dialect, give --url or a command.");
        } else if (url == null && command.isEmpty() && !suite.onlyLists()) {
            throw new BadInputException("the game's server is not named. Give its command after --, or give --url.");
        } else if (url != null && url.contains(ServerProcess.PORT) && command.isEmpty()) {
            throw new BadInputException(
                    "--url has {port}, but there is no command. Give the server's command after --.");
        }
        LoadPlan.Builder builder = LoadPlan.builder().dialect(file);
        Endpoint shape = url != null
                ? parse(command.isEmpty() ? url : url.replace(ServerProcess.PORT, "1"))
                : parse(GameChecker.usualScheme(builder.build()) + "://127.0.0.1");
        builder.urls(List.of(shape));
        Optional.ofNullable(connect.auth()).ifPresent(builder::auth);
        Optional.ofNullable(connect.ca()).ifPresent(builder::caFile);
        if (accounts != null) {
            LoadPlan game = builder.build();
            builder.accounts(AccountsFile.read(accounts, Dialects.accountColumnsOf(game), Dialects.sendsAuth(game)));
        }
        LoadPlan plan = builder.build();
        var chosen = new Suite<>("server", GameCases.all(GameChecker.lingerOf(plan)), (options, tell) -> {
            if (command.isEmpty() && !disruptive) {
                throw new NoVerdictException("these cases may crash the server at " + shape
                        + ", so none was run. Add --disruptive if it is yours to crash, or give its command after --.");
            }
            return new GameTarget(plan, shape, command, suite.readyTimeout());
        });
        return suite.runGame(chosen, targetWords());
    }

    private static Endpoint parse(String url) {
        try {
            return Endpoint.parse(url);
        } catch (IllegalArgumentException wrong) {
            throw new BadInputException("--url: " + wrong.getMessage() + ".", wrong);
        }
    }

    private ServerUnderTest server(@Nullable Endpoint running) {
        if (running != null) {
            return ServerUnderTest.at(running);
        }
        return image != null
                ? ImageContainer.start(ImageContainer.Spec.of(image))
                : new ServerProcess(RunInfo.childCommandLine(command), command, Map.of());
    }

    private List<String> targetWords() {
        List<String> words = new ArrayList<>();
        add(words, "--dialect", dialect);
        add(words, "--accounts", accounts);
        add(words, "--ca", connect.ca());
        add(words, "--auth-env", connect.authEnv());
        add(words, "--lan-port", lanPort);
        add(words, "--url", url);
        add(words, "--image", image);
        if (disruptive) {
            words.add("--disruptive");
        }
        if (!command.isEmpty()) {
            words.add("--");
            words.addAll(command);
        }
        return words;
    }

    private static void add(List<String> words, String option, @Nullable Object value) {
        if (value != null) {
            words.addAll(List.of(option, value.toString()));
        }
    }
}
