"""What a search leaves behind in the user's data.

A class has *history* if what its methods do depends on the calls made before, as with a `seen` set on `self`. Such
a class must be walked once from start to end. These modules show whether a class has any:

    holders    the mutable objects: what each holds, and how to put that back
    reach      all the holders that a problem's methods can get at
    snapshot   their contents at one moment, to compare with and to restore
    digest     data and suspended generators by value, the same in every process
    visibility what the methods can see of their sets and tallies
    stored     changed contents as plain data, for a checkpoint
"""
