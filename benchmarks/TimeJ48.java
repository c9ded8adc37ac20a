import java.io.FileReader;
import java.lang.management.ManagementFactory;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** Prints the CPU seconds of J48's build and the size of its tree, as the Python workers do. */
public class TimeJ48 {
    public static void main(String[] arguments) throws Exception {
        Instances table = new Instances(new FileReader(arguments[0]));
        table.setClassIndex(table.numAttributes() - 1);
        // In Weka's favour: a first build warms the compiler, and the garbage collector's threads are not counted.
        new J48().buildClassifier(table);
        J48 tree = new J48();
        long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        tree.buildClassifier(table);
        long nanoseconds = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
        System.out.println(nanoseconds / 1e9 + " " + (int) tree.measureTreeSize());
    }
}
