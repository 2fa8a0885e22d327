#!/usr/bin/env bats
# The sample level, and the scripts that generate test inputs.
load inspect

@test "the sample seals and verifies, turned off the grid too" {
    "$SOURCE_DIR/scripts/turn-map" "$TESTDATA/sample.map" >turned.map
    run -1 grep -q '^( [-0-9]* ' turned.map
    cp "$TESTDATA/sample.map" .
    bsp-build -q sample.map turned.map
    bsp-verify sample.bspz turned.bspz
    bsp-stat --json sample.bspz turned.bspz | holds --slurp 'map(.sealed) == [true, true]'
}

@test "turn-map moves the points of every dialect, and nothing else" {
    cat >parts.map <<'END'
"message" "( 1 2 3 4 )" // ( 1 2 3 4 )
"origin" "1 2 3"
( 1 2 3 ) (4 5 6) ( 7e0 8 9 ) wall [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1
( 1 2 3 ) ( 4 5 6 ) ( 7 8 9 ) ( ( 1 0 0 ) ( 0 1 0 ) ) wall 0 0 0
( 3 3 0 0 0 )
( ( 1 2 3 0 1 ) ( 4 5 6 0.5 1 ) )
END
    run -0 "$SOURCE_DIR/scripts/turn-map" parts.map --yaw=90 --pitch=90 --offset 10 0 0 --decimals=0
    diff - <(echo "$output") <<'END'
"message" "( 1 2 3 4 )" // ( 1 2 3 4 )
"origin" "8 -3 1"
( 8 -3 1 ) (5 -6 4) ( 2 -9 7 ) wall [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1
( 8 -3 1 ) ( 5 -6 4 ) ( 2 -9 7 ) ( ( 1 0 0 ) ( 0 1 0 ) ) wall 0 0 0
( 3 3 0 0 0 )
( ( 8 -3 1 0 1 ) ( 5 -6 4 0.5 1 ) )
END
    echo '( 1 0 0 -64 ) ( ( 1 0 0 ) ( 0 1 0 ) ) "wall"' >plane.map
    run -0 "$SOURCE_DIR/scripts/turn-map" plane.map --yaw=0 --pitch=0 --offset 10 0 0
    [ "$output" = '( 1.0 0.0 0.0 -74.0 ) ( ( 1 0 0 ) ( 0 1 0 ) ) "wall"' ]
}

@test "make-level gives a sealed level of as many brushes as asked" {
    for brushes in 39 80 500; do
        "$SOURCE_DIR/scripts/make-level" $brushes >level.map
        bsp-build -q level.map
        bsp-stat --json level.bspz | holds ".sealed and .brushes == $brushes"
    done
}

@test "make-convex gives a ball that no face's plane cuts" {
    build_ball 200
    bsp-stat --json ball.bspz | holds '.faces == 200 and .splits == 0 and .sectors == 200'
    build_ball 200 --inward
    bsp-stat --json ball.bspz | holds '.faces == 200 and .splits == 0 and .sectors == 1'
}
