package dev.bloomery.spark;

import dev.bloomery.KeyType;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** The keys that a filter is built from: one column without its nulls, with integers widened to longs. */
final class KeyColumn {
    private static final List<DataType> INTEGERS =
            List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);

    private final String description;
    private final KeyType<?> keyType;
    private final Dataset<Row> keys;

    KeyColumn(Dataset<?> dataset, String name) {
        Dataset<Row> selected = dataset.select(dataset.col(name)).toDF("key");
        DataType type = selected.schema().fields()[0].dataType();
        Column key = selected.col("key");
        this.description = "the column " + name + " has the type " + type.sql();
        this.keyType = keyType(type, description);
        this.keys =
                selected.filter(key.isNotNull()).select(INTEGERS.contains(type) ? key.cast(DataTypes.LongType) : key);
    }

    /** A string type with a collation equals no plain one. It is refused, because Spark matches more than equal keys. */
    private static KeyType<?> keyType(DataType type, String description) {
        if (INTEGERS.contains(type)) {
            return KeyType.longs();
        }
        if (DataTypes.StringType.equals(type)) {
            return KeyType.strings();
        }
        if (DataTypes.BinaryType.equals(type)) {
            return KeyType.bytes();
        }
        throw new IllegalArgumentException(description + "; a filter takes integers, strings without a collation and"
                + " binary values, so cast the column to BIGINT, STRING or BINARY");
    }

    /** The key type of a filter that is given no other. */
    KeyType<?> keyType() {
        return keyType;
    }

    void requireFits(ColumnKeys wanted) {
        if (wanted.values() != new ColumnKeys(keyType.id()).values()) {
            throw wanted.mismatch(description);
        }
    }

    SparkSession session() {
        return keys.sparkSession();
    }

    /** Runs a job. */
    long count() {
        return keys.count();
    }

    /** Spark's own rows of one field. A {@code Row} for each key would cost more than all the rest of a build. */
    JavaRDD<InternalRow> rows() {
        return keys.queryExecution().toRdd().toJavaRDD();
    }
}
