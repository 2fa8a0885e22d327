# An old portal file or an old .bsp is used only where it still fits the map.
load quake

# rooms HALF_WIDTH: three rooms in a row, with a doorway of that size in each wall between them.
rooms() {
    {
        room
        for wall in '-48 -64' '32 64'; do
            read -r x y <<<"$wall"
            box "$x" -128 -128 $((x + 16)) $((y - $1)) 128 wall
            box "$x" $((y + $1)) -128 $((x + 16)) 128 128 wall
        done
    } | world_with_player
}

# model_of FILE CLASS
model_of() {
    lumps show "$1" | jq -r --arg class "$2" '.entities[] | select(.classname == $class).model'
}

@test "the portals of narrower doorways are refused" {
    rooms 8 >old.map
    rooms 24 >a.map
    bsp-qbsp old
    bsp-qbsp a
    cp a.bsp before
    cp old.prt a.prt
    run -1 bsp-vis a.bsp
    [[ $output == "a.prt: error: "*"no portal covers the opening at"* ]]
    cmp a.bsp before
}

@test "a portal file that lacks a portal is refused" {
    { rooms 8 && point light '100 0 0'; } >a.map
    bsp-qbsp a
    awk 'NR == 3 { $0 = $0 - 1 } NR != 4' a.prt >short
    mv short a.prt
    run -1 bsp-vis a.bsp
    [[ $output == *"no portal covers the opening at"* ]]
}

@test "opaque liquids and vis blockers need no portals" {
    for texture in wall skip; do
        {
            { room && box -128 -128 -128 -16 128 -110 '*water'; } | world_with_player
            box 0 -128 -128 16 128 128 $texture | entity func_illusionary_visblocker
            point light '100 0 0'
            point light '-100 0 -120'
        } >a.map
        bsp-qbsp -notranswater a
        bsp-vis -q a.bsp
    done
}

@test "-onlyents gives each entity its own model after they change places" {
    room | world_with_player >world
    box 0 0 0 32 32 32 door | entity func_door >door.txt
    box 0 0 0 32 32 32 trigger | entity trigger_once >trigger.txt
    box 64 0 0 96 32 32 door | entity func_wall >wall.txt
    cat world door.txt trigger.txt wall.txt >a.map
    bsp-qbsp a
    sed s/func_wall/func_plat/ wall.txt | cat world - trigger.txt door.txt >a.map
    bsp-qbsp -onlyents a
    [ "$(model_of a.bsp func_door) $(model_of a.bsp trigger_once) $(model_of a.bsp func_plat)" = '*1 *2 *3' ]
}

@test "-onlyents warns of changed brushes, and refuses an entity that it cannot place" {
    room | world_with_player >world
    box 0 0 0 32 32 32 door | entity func_door | cat world - >a.map
    bsp-qbsp a
    box 0 0 0 32 32 64 door | entity func_door | cat world - >a.map
    run -0 bsp-qbsp -onlyents a
    [[ $output == *"its brushes differ"* ]]
    cp a.bsp before
    box 0 0 0 32 32 64 door | entity func_plat | cat world - >a.map
    run -1 bsp-qbsp -onlyents a
    [[ $output == *"no model with its brushes"* ]]
    cmp a.bsp before
}

@test "the .content.json of an earlier build is replaced, and removed when no fence is left" {
    room | world_with_player >world
    box 0 0 -128 32 32 0 '{grate' | entity func_detail_fence | cat world - >a.map
    bsp-qbsp a
    [ -e a.content.json ]
    bsp-qbsp a
    cp world a.map
    bsp-qbsp a
    [ ! -e a.content.json ]
}
