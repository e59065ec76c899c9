from enfilade.guide.core import Core


class Experimenting(Core):
    pass
