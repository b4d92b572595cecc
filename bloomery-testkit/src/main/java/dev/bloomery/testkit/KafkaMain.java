package dev.bloomery.testkit;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/** The process behind {@link KafkaServer}. It takes a properties file, and works with whichever Kafka it finds. */
public final class KafkaMain {
    private KafkaMain() {}

    public static void main(String[] properties) {
        new Thread(KafkaMain::haltWithParent).start();
        try {
            String[] format = {"format", "--cluster-id", "BloomeryTestCluster000", "--config", properties[0]};
            Class.forName("kafka.tools.StorageTool")
                    .getMethod("execute", String[].class, PrintStream.class)
                    .invoke(null, format, System.out);
            Class.forName("kafka.Kafka").getMethod("main", String[].class).invoke(null, (Object) properties);
        } catch (ReflectiveOperationException failure) {
            failure.printStackTrace(System.out);
        }
        Runtime.getRuntime().halt(1);
    }

    /** The input ends when the parent does, however it dies. */
    private static void haltWithParent() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException failure) {
            failure.printStackTrace(System.out);
        }
        Runtime.getRuntime().halt(1);
    }
}
